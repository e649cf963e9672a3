"""Text in CSV and TSV cells that a spreadsheet must not take for a formula, a number or a truth value."""

import re

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Leading apostrophes are passed over, so that guarding can always be undone.
_CONVERTED = re.compile(
    rf"'*(?:\s*[=+\-@#＝＋－＠]|[\t\r\n]|\s*(?:true|false|[$(.]?\d[\d\s.,:/%)e+-]*+|{_MONTH}[ -]?\d+)\s*$)",
    re.IGNORECASE | re.ASCII,
)


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate or convert."""
    return f"'{text}" if _CONVERTED.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _CONVERTED.match(cell) else cell

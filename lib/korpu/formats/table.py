"""A word list's rows, with its title, header and empty lines set apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from korpu.errors import KorpuError
from korpu.formats.cells import unguard
from korpu.formats.delimited import Row
from korpu.text.languages import LANGUAGES, language

HEADER_SEARCH_ROWS = 10
MAX_COLUMNS = 200
WORD_LABELS = frozenset(
    """word words headword lemma lexeme term entry form vernacular translation translations gloss glosses
    meaning meanings definition equivalent source target src tgt trg front back original language lang
    col column field""".split()  # noqa: SIM905
)
ASIDE_LABELS = frozenset(
    """id pos speech note notes comment comments remark remarks example examples sentence frequency freq
    count score confidence rank category domain topic tag tags class type gender ipa pronunciation date
    status correction alternatives""".split()  # noqa: SIM905
)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
_PANLEX_PREFIX = re.compile(r"([a-z]{2,3})_")


@dataclass(frozen=True)
class Table:
    name: str
    """The file, and the sheet if there are several, as messages name it."""
    rows: list[Row]
    """All of one width."""
    header: list[str] = field(default_factory=list)
    """Lower-case column names, or none."""
    reviewed: bool = False
    """The rows are those of a drafted dictionary that a person accepted or corrected."""
    notes: list[str] = field(default_factory=list)
    """What the user should hear about lines that were not used."""


def label_words(label: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", label))


def names_language(label: str, code: str) -> bool:
    entry = language(code)
    names = {code, entry.name.lower(), entry.panlex[:3], entry.extract}
    words = label_words(label)
    return bool(words & names) or code in re.split(r"[\s()]+", label)


def make_table(name: str, rows: Iterable[Row], codes: tuple[str, str]) -> Table:
    filled = [trimmed for row in rows if (trimmed := _trimmed(row, name)).cells]
    header: list[str] = []
    if (at := _find_header(filled, codes)) is not None:
        labels = filled[at].cells
        header = [label.replace("İ", "i").lower() for label in labels]
        filled = [row for row in filled[at + 1 :] if row.cells != labels]
    width = max([len(header), *(len(row.cells) for row in filled)])
    for row in filled:
        row.cells.extend([""] * (width - len(row.cells)))
    if prefixes := _panlex_prefixes(filled):
        filled = [
            Row(
                line,
                [
                    cell.removeprefix(f"{code}_").replace("_", " ")
                    for code, cell in zip(prefixes, cells, strict=True)
                ],
            )
            for line, cells in filled
        ]
    header = header or prefixes
    return Table(name, filled, header + [""] * (width - len(header)) if header else [])


def _trimmed(row: Row, name: str) -> Row:
    cells = list(map(_content, row.cells))
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        raise KorpuError(f"{name}, line {row.line}: more than {MAX_COLUMNS} columns; delete those not needed")
    return Row(row.line, cells)


def _content(cell: str) -> str:
    return "" if _SPREADSHEET_ERROR.fullmatch(text := cell.strip()) else unguard(text)


def _find_header(rows: list[Row], codes: tuple[str, str]) -> int | None:
    """The first row with two different column names: one such word alone may be an entry, as "söz, word"."""
    known = WORD_LABELS | ASIDE_LABELS | {entry.name.lower() for entry in LANGUAGES.values()}

    def is_label(cell: str) -> bool:
        if len(cell.split()) > 4 or (_PANLEX_PREFIX.match(cell) and not label_words(cell[3:]) & known):
            return False
        words = label_words(cell)
        mostly_known = 2 * len(words & known) >= len(words) > 0
        return mostly_known or "part of speech" in cell or any(names_language(cell, code) for code in codes)

    entries = 0
    for at, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        cells = {cell.replace("İ", "i").lower() for cell in row.cells if cell}
        labels = sum(map(is_label, cells))
        if labels >= 2 and 3 * labels >= len(cells):
            return at
        entries += sum(cell.isalpha() for cell in cells) >= 2
        if entries > 2:
            break
    return None


def _panlex_prefixes(rows: list[Row]) -> list[str]:
    """The language codes of a list written as `en_word`, `az_söz`."""
    if not rows or len(rows[0].cells) != 2:
        return []
    codes = [match[1] for cell in rows[len(rows) // 2].cells if (match := _PANLEX_PREFIX.match(cell))]
    if len(codes) != 2:
        return []
    prefixed = sum(
        all(cell.startswith(f"{code}_") for code, cell in zip(codes, row.cells, strict=True)) for row in rows
    )
    return codes if 2 * prefixed > len(rows) else []

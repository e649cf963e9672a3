"""Lines of text into rows of cells, whichever separator the writer chose."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from korpu.errors import KorpuError
from korpu.formats.glosses import headwords

LONGEST_LINE = 100_000
_SAMPLE_LINES = 1000
_QUOTING_SEPARATORS = "\t;,|"
# What people type between a word and its translation. Two spaces or more line columns up.
_TYPED_SEPARATORS = (re.compile(r"\s[-–—]\s|[-=]>|[=→]|:\s"), re.compile(r"(?<=\S)\s\s+"))
_COMMENT = re.compile(r"#(?:[ #]|[^\t,;|]*$)|sep=.$")


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_lines(lines: list[str], path: Path) -> list[Row]:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE or "\0" in line:
            cause = "binary data" if "\0" in line else f"more than {LONGEST_LINE:,} characters"
            raise KorpuError(f"{path}, line {number}: {cause}; a word list is text with one entry a line")
    filled = [line.strip() for line in lines if line.strip(" \t;,|") and not _COMMENT.match(line)]
    sample = filled[:: len(filled) // _SAMPLE_LINES + 1]
    lines = ["" if _COMMENT.match(line) and not line.startswith("# \t") else line for line in lines]
    separator, separated = _quoting_separator(sample)
    typed = {pattern: sum(bool(pattern.search(line)) for line in sample) for pattern in _TYPED_SEPARATORS}
    pattern = max(typed, key=typed.__getitem__)
    if 2 * separated >= len(sample) and separated >= typed[pattern]:
        return _split_quoted(lines, separator)
    if 2 * typed[pattern] > len(sample):
        return [Row(number, pattern.split(line.strip())) for number, line in enumerate(lines, 1)]
    return _split_at_spaces(lines, path)


def _quoting_separator(sample: list[str]) -> tuple[str, int]:
    """The likeliest separator and the number of lines that it divides."""

    def evidence(separator: str) -> tuple[int, bool, int, int]:
        rows = [cells for line in sample if len(cells := _cells(line, separator)) > 1]
        widths = Counter(map(len, rows))
        # The true separator comes first in a line, so the first cell holds no other.
        plain_starts = sum(not re.search(r"[\s;,|]", cells[0].strip()) for cells in rows)
        only_within_glosses = 2 * plain_starts < len(rows) < sum(" " in line for line in sample)
        if only_within_glosses and separator != "\t" and 10 * len(rows) < 9 * len(sample):
            return 0, False, 0, 0
        return len(rows), separator == "\t", max(widths.values(), default=0), plain_starts

    scores = {separator: evidence(separator) for separator in _QUOTING_SEPARATORS}
    best = "\t" if 2 * scores["\t"][0] > len(sample) else max(scores, key=scores.__getitem__)
    return best, scores[best][0]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _split_quoted(lines: list[str], separator: str) -> list[Row]:
    """Quoted cells may span lines, but a stray quotation mark must not swallow the entries after it."""
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        rows = [Row(reader.line_num, cells) for cells in reader]
        if not any("\t" in cell and "\n" in cell for row in rows for cell in row.cells):
            return rows
    except csv.Error:
        pass
    return [Row(number, _cells(line, separator)) for number, line in enumerate(lines, 1)]


def _split_at_spaces(lines: list[str], path: Path) -> list[Row]:
    """A line is one word and its gloss, unless nearly all lines have the same further columns."""
    rows = [Row(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]
    width, agreeing = (Counter(len(row.cells) for row in rows).most_common(1) or [(0, 0)])[0]
    glossed = [_word_and_gloss(row) for row in rows]
    if width > 2 and 10 * agreeing >= 8 * len(rows) and 2 * glossed.count(None) > len(rows):
        clear = [row if len(row.cells) in (1, width) else None for row in rows]
    else:
        clear = glossed
    # Up to three lines above the first entry are a title.
    title = next((at for at, row in enumerate(clear[:4]) if row and len(row.cells) > 1), 0)
    unclear = [row for row, split in zip(rows[title:], clear[title:], strict=True) if split is None]
    if 100 * len(unclear) > len(rows):
        raise KorpuError(
            f"{path}, line {unclear[0].line}: spaces do not show where the word ends and its translation "
            f"begins in {' '.join(unclear[0].cells)[:60]!r}; separate the columns with tabs or commas"
        )
    return [split or Row(row.line, [" ".join(row.cells)]) for row, split in zip(rows, clear, strict=True)]


def _word_and_gloss(row: Row) -> Row | None:
    word, gloss = row.cells[0], " ".join(row.cells[1:])
    if len(row.cells) <= 2:
        return row
    if word[-1] in ",;" or any(" " in text for text in headwords(gloss, english=True)):
        return None
    return Row(row.line, [word, gloss])

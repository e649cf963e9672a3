"""Which of a table's columns hold the source words, and which their translations."""

import re
from itertools import product

from korpu.errors import KorpuError
from korpu.formats.glosses import headwords
from korpu.formats.table import ASIDE_LABELS, Table, label_words, names_language
from korpu.lexicon.side import Side

_SAMPLE_ROWS = 2000
# A column further left is preferred while it has this share of the best column's words.
_NEARLY_AS_GOOD = 0.7
Columns = list[tuple[int, int]]


def choose_columns(table: Table, source: Side, target: Side) -> Columns:
    """(source, target) column numbers: by a header that names the languages, else by the corpora."""
    columns = _word_columns(table)
    if len(columns) < 2:
        raise KorpuError(f"{table.name} has fewer than two columns of words; add the translations")
    votes = _votes(table, columns, source, target)
    named = [
        _named(table, columns, side.code, other.code) for side, other in ((source, target), (target, source))
    ]
    # The side with the clearer evidence chooses first, and the other takes the best column left.
    first, second = sorted((0, 1), key=lambda side: (not named[side], -max(votes[side].values())))
    chosen = {first: _best(named[first] or columns, votes[first])}
    rest = [column for column in named[second] or columns if column not in _siblings(table, chosen[first])]
    chosen[second] = _best(rest or [column for column in columns if column != chosen[first]], votes[second])
    left, right = chosen[0], chosen[1]
    if not any(named):
        forward, backward = votes[0][left] + votes[1][right], votes[0][right] + votes[1][left]
        if backward and 3 * backward > 2 * forward:
            raise KorpuError(
                f"{table.name}, line {table.rows[0].line}: the corpora do not tell which column is "
                f"{source.code} and which {target.code}; add a first line that names each column's language"
            )
    sources, targets = _siblings(table, left), _siblings(table, right)
    if right in sources:
        return [(left, right)]
    return list(
        zip(sources, targets, strict=True) if len(sources) == len(targets) else product(sources, targets)
    )


def is_native_header(cells: tuple[str, str], source: Side, target: Side) -> bool:
    """Whether a first row such as "Söz, Tərcümə" names the columns: both cells are in the source language."""
    word, translation = map(source.normaliser.normalise, cells)
    return (
        word != translation
        and source.frequency(word) > 0
        and source.frequency(translation) > 0
        and target.frequency(target.normaliser.normalise(cells[1])) == 0
    )


def _word_columns(table: Table) -> list[int]:
    def holds_words(column: int) -> bool:
        cells = [row.cells[column] for row in table.rows if row.cells[column]]
        return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells)

    def is_aside(column: int) -> bool:
        words = label_words(table.header[column]) if table.header else set()
        return bool(words & ASIDE_LABELS)

    return [at for at in range(len(table.rows[0].cells)) if holds_words(at) and not is_aside(at)]


def _votes(table: Table, columns: list[int], source: Side, target: Side) -> list[dict[int, int]]:
    """Per side, how many different words of each column are commoner in its language than in the other."""
    votes = [dict.fromkeys(columns, 0), dict.fromkeys(columns, 0)]
    # A name that translates to itself says nothing about the order.
    rows = [row.cells for row in table.rows if len({row.cells[column] for column in columns}) > 1]
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    for column in columns:
        for text in {text for cells in sample for text in headwords(cells[column], english=True)[:1]}:
            here, there = (side.frequency(side.normaliser.normalise(text)) for side in (source, target))
            votes[0][column] += here > there
            votes[1][column] += there > here
    return votes


def _named(table: Table, columns: list[int], code: str, other: str) -> list[int]:
    labels = {column: table.header[column] for column in columns} if table.header else {}
    return [
        at for at, label in labels.items() if names_language(label, code) and not names_language(label, other)
    ]


def _best(columns: list[int], votes: dict[int, int]) -> int:
    most = max(votes[column] for column in columns)
    return next(column for column in columns if votes[column] >= _NEARLY_AS_GOOD * most)


def _siblings(table: Table, column: int) -> list[int]:
    """The columns whose names differ from this one's only by a number, as English1 and English2 do."""
    stems = [re.sub(r"[\W\d_]{1,6}$", "", label) for label in table.header]
    if not stems or stems[column] in ("", "col", "column", "field", "lang", "language"):
        return [column]
    return [at for at, stem in enumerate(stems) if stem == stems[column]]

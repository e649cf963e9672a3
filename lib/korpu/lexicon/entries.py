"""A dictionary file's entries, normalised and in the order source, target."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

from korpu.errors import KorpuError
from korpu.formats.dictionaries import read_dictionary
from korpu.formats.glosses import headwords
from korpu.formats.table import Table
from korpu.lexicon.columns import Columns, choose_columns, is_native_header
from korpu.lexicon.side import Side
from korpu.progress import say

MOST_PAIRS_IN_A_ROW = 2500
_KNOWN_ORDERS = {"source-target": [(0, 1)], "target-source": [(1, 0)]}


class Entry(NamedTuple):
    source: str
    target: str
    reviewed: bool = False


def read_entries(path: Path, source: Side, target: Side, order: str | None = None) -> list[Entry]:
    """`order` is "source-target" or "target-source" where the file's publisher fixes it.

    A word without a translation gets an empty one, since it still counts as a test word.
    """
    tables = read_dictionary(path, (source.code, target.code))
    entries: list[Entry] = []
    for table in tables:
        for note in table.notes:
            say(f"  {table.name}: {note}")
        if not table.rows:
            continue
        columns = _KNOWN_ORDERS[order] if order else choose_columns(table, source, target)
        found = _table_entries(table, columns, source, target)
        if len(tables) > 1 and not table.reviewed and not _mostly_known(found, source, target):
            say(f"  {table.name}: left out, since it is not a list of {source.code} and {target.code} words")
        else:
            entries += found
    return entries


def _mostly_known(entries: list[Entry], source: Side, target: Side) -> bool:
    known = sum(
        source.frequency(entry.source) > 0 and target.frequency(entry.target) > 0 for entry in entries
    )
    return 10 * known > len(entries)


def _table_entries(table: Table, columns: Columns, source: Side, target: Side) -> list[Entry]:
    rows, (left, right) = table.rows, columns[0]
    if not (table.header or table.reviewed) and is_native_header(
        (rows[0].cells[left], rows[0].cells[right]), source, target
    ):
        say(f"  {table.name}: line {rows[0].line} is taken for a header")
        rows = rows[1:]
    if len(table.rows[0].cells) > 2:
        _report_columns(table, columns, f"{source.code} and {target.code}")
    entries: list[Entry] = []
    incomplete = []
    for line, cells in rows:
        pairs = 0
        for left, right in columns:
            words, translations = _spellings(cells[left], source), _spellings(cells[right], target)
            if (pairs := pairs + len(words) * len(translations)) > MOST_PAIRS_IN_A_ROW:
                raise KorpuError(
                    f"{table.name}, line {line}: more than {MOST_PAIRS_IN_A_ROW:,} pairs in one row; split it"
                )
            entries += (Entry(*pair, table.reviewed) for pair in product(words, translations or [""]))
        if not pairs:
            incomplete.append(line)
    if incomplete:
        say(f"  {table.name}: no pair of words on {len(incomplete):,} line(s), first on line {incomplete[0]}")
    return entries


def _report_columns(table: Table, columns: Columns, languages: str) -> None:
    """A column without a name may hold notes or further translations, so the user hears that it is unread."""
    numbers = ", ".join(f"{left + 1} and {right + 1}" for left, right in columns)
    say(f"  {table.name}: {languages} are read from columns {numbers}")
    accounted = {at for pair in columns for at in pair} | {at for at, name in enumerate(table.header) if name}
    for line, cells in table.rows:
        for at, cell in enumerate(cells):
            if at not in accounted and any(map(str.isalpha, cell)):
                say(
                    f"  {table.name}, line {line}: {cell[:30]!r} is not read, nor is column {at + 1}; "
                    "if it is a translation, put it in the same cell as the first"
                )
                return


def _spellings(cell: str, side: Side) -> list[str]:
    texts = (side.normaliser.normalise(raw) for raw in headwords(cell, side.code == "en"))
    # Where the apostrophe is no letter, the corpus has Afrikaans 'n as n.
    return [text if side.is_word(text) else text.strip("'‘’") for text in texts if text]

"""Any dictionary file, as tables of cells."""

from pathlib import Path

from korpu.errors import KorpuError
from korpu.formats.delimited import split_lines
from korpu.formats.plain import decode_lines
from korpu.formats.table import Table, make_table


def read_dictionary(path: Path, codes: tuple[str, str]) -> list[Table]:
    """One table per sheet. `codes` are the pair's two languages, in either order."""
    table = make_table(str(path), split_lines(decode_lines(path.read_bytes(), path), path), codes)
    if not any(sum(map(bool, row.cells)) > 1 for row in table.rows):
        raise KorpuError(f"{path} holds no word pairs; give a word and its translation on each line")
    return [table]

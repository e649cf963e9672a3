"""Any dictionary file, told by its content, as tables of cells."""

import re
from functools import partial
from pathlib import Path

from korpu.errors import KorpuError
from korpu.formats.delimited import split_lines
from korpu.formats.draft import is_draft, reviewed_rows
from korpu.formats.plain import decode_lines
from korpu.formats.stream import BLOCK_BYTES, ZIP_SIGNATURE, open_stream
from korpu.formats.table import Table, make_table
from korpu.formats.tei import read_tei
from korpu.formats.wiktextract import read_wiktextract

_OTHER_PROGRAMS = (b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"SQLite format")
_XML = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?TEI\b|html\b)", re.IGNORECASE)
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')


def read_dictionary(path: Path, codes: tuple[str, str]) -> list[Table]:
    """One table per sheet. `codes` are the pair's two languages, in either order."""
    tables = [
        reviewed_rows(table, codes) if is_draft(table) else table for table in _read_tables(path, codes)
    ]
    tables = [table for table in tables if table.reviewed or _has_pairs(table)]
    if not tables:
        raise KorpuError(
            f"{path} holds no {'-'.join(codes)} word pairs; give a word and its translation on each line"
        )
    return tables


def _has_pairs(table: Table) -> bool:
    return any(sum(any(map(str.isalpha, cell)) for cell in row.cells) > 1 for row in table.rows)


def _read_tables(path: Path, codes: tuple[str, str]) -> list[Table]:
    with path.open("rb") as file:
        signature = file.read(16)
    if signature.startswith(_OTHER_PROGRAMS):
        raise KorpuError(f"{path} is in another program's own format; save it as .xlsx or CSV UTF-8")
    if signature.startswith(ZIP_SIGNATURE):
        return _read_workbook(path, codes)
    with open_stream(path, ()) as stream:
        head, chunks = stream.peek(1024), iter(partial(stream.read, BLOCK_BYTES), b"")
        if _XML.match(head):
            return [Table(str(path), read_tei(chunks, path), ["headword", "translation"])]
        if _JSON.match(head):
            return [Table(str(path), read_wiktextract(stream, codes), list(codes))]
        return [make_table(str(path), split_lines(decode_lines(b"".join(chunks), path), path), codes)]


def _read_workbook(path: Path, codes: tuple[str, str]) -> list[Table]:
    from korpu.formats.workbook import read_sheets

    sheets = read_sheets(path)
    if len(sheets) == 1 and all(len(row.cells) == 1 for rows in sheets.values() for row in rows):
        # A CSV file that the spreadsheet opened with the wrong separator has every line in column A.
        sheets = {title: split_lines([row.cells[0] for row in rows], path) for title, rows in sheets.items()}
    return [
        make_table(f"{path}, sheet {title!r}" if len(sheets) > 1 else str(path), rows, codes)
        for title, rows in sheets.items()
    ]

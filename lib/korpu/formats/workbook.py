"""Excel workbooks, read and written as text."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from korpu.errors import KorpuError
from korpu.formats.delimited import Row

MAX_ROWS = 1_048_576
TEXT_FORMAT = "@"


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """The visible sheets that hold anything."""
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                # Some programs state a size that leaves rows out.
                sheet.reset_dimensions()
                rows = (Row(line, _texts(values)) for line, values in enumerate(sheet.values, 1))
                if sheet.sheet_state == "visible" and (filled := [row for row in rows if row.cells]):
                    sheets[sheet.title] = filled
            return sheets
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise KorpuError(
            f"{path} is not a readable .xlsx workbook; save it again as .xlsx or CSV UTF-8"
        ) from error


def _texts(values: Sequence[object]) -> list[str]:
    """A spreadsheet turns the typed word true into a truth value; here it turns back."""
    cells = [
        "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        for value in values
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def write_sheet(
    path: Path,
    widths: dict[str, int],
    rows: Iterable[Sequence[str | float]],
    choices: dict[str, Sequence[str]],
) -> None:
    """`widths` names the columns. Strings stay text, and so does what is typed over them later."""
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("dictionary")
    sheet.freeze_panes = "A2"
    for number, (name, width) in enumerate(widths.items(), 1):
        sheet.column_dimensions[letter := get_column_letter(number)].width = width
        if name in choices:
            menu = DataValidation("list", f'"{",".join(choices[name])}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{MAX_ROWS}")
            sheet.data_validations.append(menu)

    def cell(value: str | float) -> WriteOnlyCell:
        if not isinstance(value, str):
            return WriteOnlyCell(sheet, value)
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value) or None)
        text.data_type, text.number_format = "s", TEXT_FORMAT
        return text

    header = list(map(cell, widths))
    for label in header:
        label.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append(list(map(cell, row)))
    workbook.save(path)

"""One table as Markdown, CSV and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from korpu.formats.cells import guard
from korpu.storage import write_text

Cell = str | int | float | None
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's end, LaTeX would read these as its arguments.
    "[": "{[}",
    "*": "{*}",
}


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else f"{cell:.2f}"


def markdown_text(cell: Cell) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", _shown(cell))


def latex_text(cell: Cell) -> str:
    return _shown(cell).translate(str.maketrans(_LATEX))


def _csv_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return guard(cell)
    return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def _numeric(self) -> list[bool]:
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    def markdown(self) -> str:
        header, *rows = ([markdown_text(cell) for cell in row] for row in [self.header, *self.rows])
        rule = ["--:" if numeric else "---" for numeric in self._numeric]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
        return f"{markdown_text(self.caption)}\n\n{lines}"

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(map(_csv_text, row) for row in [self.header, *self.rows])
        return text.getvalue()

    def latex(self) -> str:
        header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in [self.header, *self.rows])
        columns = "".join("r" if numeric else "l" for numeric in self._numeric)
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
        caption = rf"\caption{{{latex_text(self.caption)}}}"
        return "\n".join(
            [r"\begin{table}", r"\centering", *body, r"\end{tabular}", caption, "\\end{table}\n"]
        )


def write_tables(folder: Path, title: str, tables: Mapping[str, Table], departures: Sequence[str]) -> str:
    """Write each table in three formats, and tables.md, with all of them and the departures. Return that."""
    for name, table in tables.items():
        for suffix, text in ((".md", table.markdown()), (".csv", table.csv()), (".tex", table.latex())):
            write_text(folder / f"{name}{suffix}", text)
    notes = "".join(f"- {markdown_text(departure)}\n" for departure in departures)
    parts = [f"# {title}\n", *(table.markdown() for table in tables.values())]
    page = "\n".join([*parts, "## Departures from the paper\n", notes])
    write_text(folder / "tables.md", page)
    return page

"""The drafted dictionary: written for a person to review, read back for the rows that they marked."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from korpu.errors import KorpuError
from korpu.formats.cells import guard
from korpu.formats.delimited import Row
from korpu.formats.table import Table, label_words
from korpu.storage import replacing

SUFFIXES = (".tsv", ".csv", ".xlsx")
STATUSES = ("accepted", "corrected", "rejected")
_APPROVALS = re.compile(
    r"accept(ed)?|approved?|correct(ed)?|fixed|edited|changed|yes|y|ok|okay|good|right|true|1|\+|[✓✔☑✅👍]"
)
_REJECTIONS = re.compile(r"reject(ed)?|wrong|incorrect|bad|no|n|false|0|skip|deleted?|[-–—✗✘❌👎]")
_CROSSES = ("x", "×", "х")
_LANGUAGE = re.compile(r"\(([a-z][\w-]*)\)")


class DraftRow(NamedTuple):
    word: str
    frequency: int
    translation: str
    confidence: float
    alternatives: Sequence[str]
    example: str


def check_draft_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise KorpuError(f"cannot tell a format from the name {path}; end it in {', '.join(SUFFIXES)}")


def write_draft(path: Path, rows: Iterable[DraftRow], source: str, target: str) -> None:
    """`source` is the language code of the words, and `target` that of their translations."""
    check_draft_path(path)
    widths = {
        f"word ({source})": 22,
        "frequency": 11,
        f"suggested translation ({target})": 26,
        "confidence": 11,
    }
    widths |= {"alternatives": 36, "example": 60, "status": 12, "correction": 22}
    lines = map(_values, rows)
    with replacing(path) as scratch:
        if path.suffix.lower() == ".xlsx":
            from korpu.formats.workbook import write_sheet

            write_sheet(scratch, widths, lines, {"status": STATUSES})
            return
        # Without a byte-order mark Excel assumes the system's code page.
        with scratch.open("w", encoding="utf-8-sig", newline="") as file:
            separator, end = ("\t", "\n") if path.suffix.lower() == ".tsv" else (",", "\r\n")
            file.write(separator.join(widths) + end)
            file.writelines(separator.join(map(_cell, line)) + end for line in lines)


def _cell(value: str | float) -> str:
    """Quote every separator, not only the file's own: an import dialog may split at all three."""
    text = guard(value) if isinstance(value, str) else str(value)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]', text) else text


def _values(row: DraftRow) -> list[str | float]:
    alternatives = row.alternatives if isinstance(row.alternatives, str) else ", ".join(row.alternatives)
    confidence, example = round(float(row.confidence), 3), " ".join(row.example.split())
    return [row.word, int(row.frequency), row.translation, confidence, alternatives, example, "", ""]


def is_draft(table: Table) -> bool:
    """Whether the table holds a model's guesses: a draft, or the output of `korpu translate`."""
    if not table.header:
        _refuse_headless(table)
    names = set().union(*map(label_words, table.header))
    return (
        {"suggested", "translation"} <= names
        or {"rank", "translation", "score"} <= names
        or ("correction" in names and bool(names & {"status", "confidence", "alternatives"}))
        or ("confidence" in names and bool(names & {"status", "alternatives", "rank"}))
    )


def _refuse_headless(table: Table) -> None:
    drafted = sum(
        len(cells) >= 6 and cells[1].isdigit() and bool(re.fullmatch(r"[01]([.,]\d+)?", cells[3]))
        for _, cells in table.rows
    )
    if 2 * drafted > len(table.rows):
        raise KorpuError(
            f"{table.name}, line 1: this drafted dictionary has lost its header, so reviewed rows cannot be "
            "told from guesses; put the line of column names back"
        )


def reviewed_rows(table: Table, codes: tuple[str, str]) -> Table:
    """The word and translation of each row that has a status of approval, or a correction."""

    def column(*names: str) -> int | None:
        return next(
            (at for name in names for at, label in enumerate(table.header) if name in label_words(label)),
            None,
        )

    places = (column("word"), column("suggested", "translation"), column("status"), column("correction"))
    if places[0] is None:
        raise KorpuError(f"{table.name}: this drafted dictionary has no column named 'word'; put it back")
    rows = [Row(line, ["" if at is None else cells[at] for at in places]) for line, cells in table.rows]
    _refuse_unclear_marks(table.name, rows)
    kept, unknown, unmarked = [], [], 0
    for line, (word, guess, status, correction) in rows:
        mark = _mark(status)
        if _APPROVALS.fullmatch(mark):
            if not (correction or guess):
                raise KorpuError(
                    f"{table.name}, line {line}: {word!r} is marked {status!r} but has no translation; "
                    "fill in its correction"
                )
            kept.append(Row(line, [word, correction or guess]))
        elif mark and not (_REJECTIONS.fullmatch(mark) or mark in _CROSSES):
            unknown.append(f"{status[:30]!r} on line {line}")
        elif correction:
            kept.append(Row(line, [word, correction]))
        else:
            unmarked += not mark
    notes = [
        f"a draft with {len(kept):,} reviewed row(s)"
        if kept
        else "a draft with no reviewed row, so nothing is learned from it"
    ]
    if unmarked:
        notes.append(
            f"{unmarked:,} row(s) without a status do not count, even if edited; "
            "mark them accepted or corrected"
        )
    if unknown:
        notes.append(
            f"{len(unknown):,} row(s) with an unknown status do not count, first {unknown[0]}; "
            f"write {', '.join(STATUSES)}"
        )
    return Table(table.name, kept, _languages(table, places[:2], codes), reviewed=True, notes=notes)


def _mark(status: str) -> str:
    return status.replace("İ", "i").lower().strip(" .!\ufe0f")


def _refuse_unclear_marks(name: str, rows: list[Row]) -> None:
    """A cross means "wrong" beside ticks or a correction. Alone, it may as well be a tick."""
    approved = any(_APPROVALS.fullmatch(_mark(status)) for _, (_, _, status, _) in rows)
    typed = Counter(_mark(correction) for _, (_, _, _, correction) in rows)
    for line, (_, _, status, correction) in rows:
        if _mark(status) in _CROSSES and not (approved or correction):
            raise KorpuError(
                f"{name}, line {line}: the status {status!r} may mean right or wrong; "
                "replace it with accepted or rejected"
            )
        mark = _mark(correction)
        is_mark = _APPROVALS.fullmatch(mark) or _REJECTIONS.fullmatch(mark) or mark in _CROSSES
        if (
            is_mark
            and _mark(status) != "corrected"
            and (typed[mark] > 2 or mark in (*STATUSES, *_CROSSES, "ok"))
        ):
            raise KorpuError(
                f"{name}, line {line}: the correction {correction!r} looks like a status; "
                "move it to the status column, or mark the row corrected"
            )


def _languages(table: Table, places: tuple[int | None, ...], codes: tuple[str, str]) -> list[str]:
    """The header of the two columns. A draft may be of either direction, but not of another pair."""
    found = [_LANGUAGE.search(table.header[at]) if at is not None else None for at in places]
    languages = [match[1] if match else "" for match in found]
    if not set(languages) <= {*codes, ""}:
        raise KorpuError(
            f"{table.name} is a draft for {'-'.join(languages)}, not {'-'.join(codes)}; "
            "leave it out, or correct its header"
        )
    return languages

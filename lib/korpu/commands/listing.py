"""The formats in which `korpu translate` prints its answers."""

import csv
import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from korpu.commands.columns import aligned
from korpu.formats.cells import guard
from korpu.translation.explanation import KINDS
from korpu.translation.translator import Answer

FORMATS = ("table", "tsv", "csv", "jsonl")
COLUMNS = ("word", "rank", "translation", "score")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass
class Listing:
    """Prints batch after batch of answers. Only a table, whose widths change, repeats its header."""

    format: str
    status: bool
    explain: bool
    started: bool = False

    def print(self, answers: Sequence[Answer]) -> None:
        if self.format == "jsonl":
            sys.stdout.writelines(f"{self._json(answer)}\n" for answer in answers)
        elif self.format == "table":
            sys.stdout.writelines(f"{line}\n" for line in self._table(answers))
        elif self.format == "csv":
            csv.writer(sys.stdout, lineterminator="\n").writerows(self._cells(answers))
        else:
            sys.stdout.writelines("\t".join(map(_tsv_cell, row)) + "\n" for row in self._cells(answers))
        sys.stdout.flush()
        self.started = True

    def _json(self, answer: Answer) -> str:
        translations = [{"word": found.word, "score": round(found.score, 4)} for found in answer.translations]
        record = {"word": answer.word, "status": answer.status, "translations": translations}
        return json.dumps(
            record | ({"evidence": answer.evidence} if self.explain else {}), ensure_ascii=False
        )

    def _cells(self, answers: Sequence[Answer]) -> Iterator[list[str]]:
        with_status, kinds = self.status or self.format == "csv", KINDS if self.explain else ()
        if not self.started:
            yield [*COLUMNS, *["status"] * with_status, *kinds]
        for answer in answers:
            word = guard(_one_line(answer.word))
            evidence = [guard("; ".join(answer.evidence.get(kind, []))) for kind in kinds]
            for rank, translation, score in _ranked(answer, 4) or [("", "", "")]:
                yield [word, rank, guard(translation), score, *[answer.status] * with_status, *evidence]

    def _table(self, answers: Sequence[Answer]) -> Iterator[str]:
        rows, notes = [[COLUMNS[0], "status", *COLUMNS[1:]]], {}
        for answer in answers:
            first, *others = _ranked(answer, 2) or [("", "no translation", "")]
            rows += [[_one_line(answer.word), answer.status, *first], *(["", "", *row] for row in others)]
            notes[len(rows) - 1] = answer.evidence
        for at, line in enumerate(aligned(rows)):
            yield line
            yield from (f"  {kind}: {'; '.join(items)}" for kind, items in notes.get(at, {}).items() if items)


def _ranked(answer: Answer, digits: int) -> list[tuple[str, str, str]]:
    return [
        (str(rank), _one_line(found.word), f"{found.score:.{digits}f}")
        for rank, found in enumerate(answer.translations, 1)
    ]


def _one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _tsv_cell(text: str) -> str:
    """Only an opening quote is special to readers of TSV, so Hebrew's צה"ל stays as it is for `cut`."""
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text

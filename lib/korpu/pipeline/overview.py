"""The one table that sums up a command over several languages."""

from collections.abc import Iterator
from pathlib import Path

from korpu.evaluation.results import RESULTS
from korpu.pipeline.artifacts import locked
from korpu.pipeline.languages import Task
from korpu.pipeline.run import STAGES
from korpu.storage import read_json, write_text

OVERVIEW = "korpu-summary.tsv"
HEADER = ["run", "method", "iv_n", "iv_p_at_1", "oov_n", "oov_p_at_1", "status"]


def _rows(task: Task) -> Iterator[list[str]]:
    status = f"failed: {' '.join(task.failure.split())}" if task.failure else "ok"
    # After a failure or an early stop, any results in the folder are those of an earlier command.
    scored = not task.failure and task.options.until == STAGES[-1]
    results = read_json(task.run.folder / RESULTS) if scored else []
    served = {(row["method"], row["subset"]): row for row in results if row["served"]}
    for method in dict.fromkeys(method for method, _ in served) or ["-"]:
        subsets = (served.get((method, subset), {}) for subset in ("iv", "oov"))
        scores = [str(row.get(measure, "-")) for row in subsets for measure in ("n", "p_at_1")]
        yield [task.run.name, method, *scores, status]


def write_overview(tasks: list[Task], work: Path) -> str:
    """Write the table as TSV, and return it in aligned columns."""
    rows = [HEADER, *(row for task in tasks for row in _rows(task))]
    with locked(work / OVERVIEW):
        write_text(work / OVERVIEW, "".join("\t".join(row) + "\n" for row in rows))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

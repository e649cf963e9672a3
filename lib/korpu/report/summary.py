"""The lines that end a run: headline scores, a few translations, and what to type next."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from korpu.evaluation.predictions import Prediction
from korpu.pipeline.run import Run
from korpu.report.diagnosis import verdict
from korpu.report.outcome import SUBSETS, Outcome, Scores

EXAMPLES = {"iv": 3, "oov": 2}
SHOWN_GUESSES = 3


def closing_summary(run: Run) -> str:
    outcome = Outcome(run, Scores(run.folder))
    lines = [f"{run.name}: percent of test words with a right translation first (P@1) or in the first ten"]
    lines = [*lines, *_score_lines(outcome.scores), ""] if outcome.scores.rows else []
    lines += [verdict(outcome), ""]
    if examples := _examples(outcome.predictions):
        lines += [f"Test words that {outcome.method} is surest of:", *map(_example_line, examples), ""]
    if (report := run.folder / "report.html").exists():
        lines.append(f"Report: {report}")
    lines.append("Next:")
    lines.append("  " + _command("translate", run, examples[-1].word if examples else "WORD"))
    lines.append("  " + _command("export", run, "--draft", f"{run.name}-draft.xlsx"))
    return "\n".join(lines)


def _score_lines(scores: Scores) -> list[str]:
    lines = []
    for subset in ("iv", "oov"):
        if rows := [row for method in scores.methods if (row := scores.served(method).get(subset))]:
            lines.append(f"  {SUBSETS[subset]} (n = {rows[0]['n']:,})")
            for row in rows:
                interval = "({:.1f}–{:.1f})".format(*row["p_at_1_interval"])
                first = f"P@1 {row['p_at_1']:5.1f} {interval:<13}"
                lines.append(f"    {row['method']:<11}{first} P@10 {row['p_at_10']:5.1f}")
    return lines


def _examples(predictions: Sequence[Prediction]) -> list[Prediction]:
    """Chosen by the model's score, right or wrong. Words that translate as themselves show little."""
    ranked = sorted(
        (item for item in predictions if item.translations),
        key=lambda item: (item.word in item.gold or item.word == item.translations[0], -item.scores[0]),
    )
    return [
        item
        for subset, count in EXAMPLES.items()
        for item in [item for item in ranked if item.subset == subset][:count]
    ]


def _example_line(item: Prediction) -> str:
    notes = ["right" if item.rank == 1 else f"the test dictionary has {item.gold[0]}"]
    notes += ["outside the vocabulary"] if item.subset == "oov" else []
    return f"  {item.word} → {', '.join(item.translations[:SHOWN_GUESSES])}  ({'; '.join(notes)})"


def _command(name: str, run: Run, *arguments: str) -> str:
    work = [] if run.work == Path("data") else [f"--work={run.work}"]
    return shlex.join([*_program(), name, run.name, *work, *arguments])


def _program() -> list[str]:
    """The shortest way to start this same korpu from the user's shell."""
    started = sys.argv[0]
    if Path(started).name != "korpu":
        return [sys.executable, "-m", "korpu"]
    return ["korpu" if shutil.which("korpu") == started else started]

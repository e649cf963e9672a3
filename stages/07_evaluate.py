"""Score each method on the test words, and write results.json, predictions.jsonl and report.html."""

import argparse
from pathlib import Path

from korpu.evaluation.metrics import percent
from korpu.evaluation.predictions import PREDICTIONS, predict, write_predictions
from korpu.evaluation.results import RESULTS, result_rows
from korpu.evaluation.signature import signature
from korpu.lexicon.lexicon import Lexicon
from korpu.pipeline.artifacts import Artifact, Facts, Recipe
from korpu.pipeline.run import Record, Run
from korpu.pipeline.stage import Stage
from korpu.storage import read_json, write_json

FORMAT = 1
REPORT = "report.html"


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--variant", default="default", metavar="LABEL", help="a label for this run's rows")
    group.add_argument("--no-report", action="store_true", help=f"do not write {REPORT}")


def score(run: Run, name: str, scored: Artifact, variant: str) -> Artifact:
    pairs = run.artifact(run.read("dictionaries")["lexicon"])

    def make(folder: Path) -> Facts:
        from korpu.translation.model import Model

        model, test = Model.load(scored.path), pairs.facts["test"]
        predictions = list(predict(model, Lexicon.load(pairs.path)))
        coverage = {"iv": percent(test["iv"] / max(1, test["iv"] + test["left_out"])), "oov": 100.0}
        served = model.retrieval, model.description.copy
        write_predictions(folder / PREDICTIONS, predictions)
        write_json(
            folder / RESULTS,
            result_rows(predictions, coverage, variant, signature(run, name, scored), served),
        )
        return {}

    return run.build_own(
        "scores", name, Recipe(FORMAT, {"variant": variant}, {"model": scored.fingerprint}), make
    )


def steps(run: Run, options: argparse.Namespace) -> Record:
    models = run.read("align")
    scores = [
        score(run, name, run.artifact(uses["scored"]), options.variant) for name, uses in models.items()
    ]

    def make(folder: Path) -> Facts:
        write_json(folder / RESULTS, [row for part in scores for row in read_json(part.path / RESULTS)])
        (folder / PREDICTIONS).write_bytes(
            b"".join((part.path / PREDICTIONS).read_bytes() for part in scores)
        )
        if not options.no_report:
            from korpu.report.page import write_report

            write_report(run, folder, folder / REPORT)
        return {}

    recipe = Recipe(
        FORMAT, {"report": not options.no_report}, {"scores": [part.fingerprint for part in scores]}
    )
    outputs = run.build_own("scores", "all", recipe, make)
    for name in (RESULTS, PREDICTIONS, REPORT):
        run.publish(outputs.path / name)
    run.prune("scores", [part.path for part in (*scores, outputs)])
    return {"scores": run.reference(outputs)}


STAGE = Stage("evaluate", __doc__, add_options, steps)

if __name__ == "__main__":
    STAGE.main()

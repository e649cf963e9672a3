"""Test whether one method's first guesses beat another's on the same test words (McNemar's exact test)."""

import argparse

import numpy as np

from korpu.commands.columns import aligned
from korpu.commands.lookup import find_folder
from korpu.errors import KorpuError
from korpu.evaluation.metrics import paired_p_value, percent
from korpu.evaluation.predictions import Prediction
from korpu.evaluation.results import RESULTS
from korpu.pipeline.options import add_work_option
from korpu.report.outcome import Scores

SIGNIFICANCE = 0.05


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's name, such as az-en, or its folder")
    parser.add_argument("methods", nargs=2, metavar="METHOD", help="two of the methods that the run scored")
    add_work_option(parser)


def main(options: argparse.Namespace) -> None:
    folder, names = find_folder(options.run, options.work), options.methods
    if not (folder / RESULTS).exists():
        raise KorpuError(f"{folder} has no {RESULTS}; name a run's folder, after `korpu run` has finished")
    scores = Scores(folder)
    if not scores.rows:
        raise KorpuError(f"{folder} has no test words to compare on; run it again with --test")
    if names[0] == names[1] or not set(names) <= set(scores.methods):
        raise KorpuError(
            f"name two of the methods that {folder} scored ({', '.join(scores.methods)}), "
            "or run it again with a --method for each"
        )
    rows = [["subset", "n", *(f"{n} P@1" for n in names), *(f"only {n}" for n in names), "p", "better"]]
    predictions = [scores.predictions(name) for name in names]
    for subset in scores.served(names[0]):
        first, second = (_right_first_time(items, subset) for items in predictions)
        wins, losses, p_value = (
            (first & ~second).sum(),
            (second & ~first).sum(),
            paired_p_value(first, second),
        )
        better = names[int(losses > wins)] if p_value < SIGNIFICANCE else "cannot tell"
        precisions = (f"{percent(right.mean()):.1f}" for right in (first, second))
        rows.append([subset, str(len(first)), *precisions, str(wins), str(losses), f"{p_value:.2g}", better])
    print("\n".join(aligned(rows)))


def _right_first_time(predictions: list[Prediction], subset: str) -> np.ndarray:
    """In the order of the words, which every method of a run shares."""
    kind, _, nonidentical = subset.partition("-")
    chosen = (
        item for item in predictions if item.subset == kind and not (nonidentical and item.word in item.gold)
    )
    return np.array([item.rank == 1 for item in sorted(chosen, key=lambda item: item.word)])

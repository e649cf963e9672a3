"""Scoring several runs on one list of test words."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from korpu.evaluation.metrics import rank_of, scores
from korpu.evaluation.predictions import PREDICTIONS, read_predictions
from korpu.evaluation.results import RESULTS, Row
from korpu.formats.cells import guard
from korpu.lexicon.lexicon import Gold
from korpu.pipeline.artifacts import fingerprint
from korpu.pipeline.run import Run
from korpu.storage import read_json, write_text

RETRIEVAL = "cosine"
"""Both papers rank by it."""


def write_test_list(path: Path, run: Run, tests: Mapping[str, Gold]) -> None:
    """A dictionary for `--test`, which makes another run hide and translate these words."""
    pairs = [(word, right) for gold in tests.values() for word in gold for right in gold[word]]
    write_text(path, "".join(f"{guard(a)}\t{guard(b)}\n" for a, b in [(run.source, run.target), *pairs]))


def rescore(
    run: Run, tests: Mapping[str, Gold], coverage: Mapping[str, float], key: Callable[[str], str] = str
) -> list[Row]:
    """The run's cosine rows over exactly `tests`. A translation is right if its `key` is in the gold."""
    translations = {
        (item.method, item.copy, item.word): [key(word) for word in item.translations]
        for item in read_predictions(run.folder / PREDICTIONS)
        if item.retrieval == RETRIEVAL
    }
    rows = []
    for row in read_json(run.folder / RESULTS):
        if row["retrieval"] == RETRIEVAL and (gold := tests.get(row["subset"])):
            ranks = [rank_of(translations.get((row["method"], row["copy"], w), []), gold[w]) for w in gold]
            rows.append(
                {name: row[name] for name in ("method", "retrieval", "copy", "subset", "variant")}
                | scores(np.array(ranks))
                | {
                    "coverage": coverage[row["subset"]],
                    "signature": f"{row['signature']}|list:{fingerprint(gold)}",
                }
            )
    return rows

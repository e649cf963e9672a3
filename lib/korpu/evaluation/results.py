"""The rows of results.json."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from korpu.evaluation.metrics import calibration_error, percent, precision, precision_by_coverage, scores
from korpu.evaluation.predictions import Prediction

RESULTS = "results.json"
FREQUENCY_BANDS = (1, 10, 30, 100, 1000)
"""The lowest corpus count of each band."""
Row = dict[str, Any]


def result_rows(
    predictions: Iterable[Prediction],
    coverage: Mapping[str, float],
    variant: str,
    signature: str,
    served: tuple[str, bool],
) -> list[Row]:
    """A row for each retrieval, with and without COPY, and each subset that has words.

    `served` is the retrieval and COPY setting with which the model answers its users.
    """
    groups: dict[tuple[str, str, bool, str], list[Prediction]] = defaultdict(list)
    for item in predictions:
        groups[item.method, item.retrieval, item.copy, item.subset].append(item)
        if item.word not in item.gold:
            groups[item.method, item.retrieval, item.copy, f"{item.subset}-nonidentical"].append(item)
    return [
        {
            "method": method,
            "retrieval": retrieval,
            "copy": copy,
            "subset": subset,
            "variant": variant,
            "served": (retrieval, copy) == served,
            **_measures(items),
            "coverage": coverage[items[0].subset],
            "signature": f"{signature}|retrieval:{retrieval}|copy:{'yes' if copy else 'no'}",
        }
        for (method, retrieval, copy, subset), items in sorted(groups.items())
    ]


def _measures(items: Sequence[Prediction]) -> Row:
    ranks, counts = np.array([item.rank for item in items]), np.array([item.count for item in items])
    bands = np.searchsorted(FREQUENCY_BANDS, counts, "right")

    def part(chosen: np.ndarray) -> Row:
        return {"n": int(chosen.sum()), "p_at_1": precision(ranks[chosen]) if chosen.any() else None}

    measures = scores(ranks) | {
        "answered": percent(np.mean([bool(item.translations) for item in items])),
        "new_stem": part(np.array([item.new_stem for item in items])),
        "by_frequency": [
            {"least_count": FREQUENCY_BANDS[b - 1], **part(bands == b)} for b in np.unique(bands) if b
        ],
    }
    if items[0].retrieval == "rerank" and not items[0].copy:
        probabilities = np.array([item.scores[0] if item.scores else 0.0 for item in items])
        measures["calibration_error"] = calibration_error(probabilities, ranks == 1)
        measures["precision_by_coverage"] = precision_by_coverage(probabilities, ranks == 1)
    return measures

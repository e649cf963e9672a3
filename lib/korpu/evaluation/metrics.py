"""Scores from each test word's rank: that of its best-placed right translation, or 0 if none was listed."""

from collections.abc import Collection, Sequence
from typing import SupportsFloat

import numpy as np

DEPTH = 10
"""Translations listed per word; MRR counts deeper ranks as misses."""
CUTOFFS = (1, 5, 10)
RESAMPLES = 10_000
CALIBRATION_BINS = 10
CURVE_POINTS = 20


def rank_of(predictions: Sequence[str], gold: Collection[str]) -> int:
    return next((place for place, word in enumerate(predictions[:DEPTH], 1) if word in gold), 0)


def percent(share: SupportsFloat) -> float:
    return round(100 * float(share), 2)


def precision(ranks: np.ndarray, cutoff: int = 1) -> float:
    return percent(np.mean((ranks > 0) & (ranks <= cutoff)))


def scores(ranks: np.ndarray) -> dict[str, object]:
    """P@N and MRR in percent, each with a 95% bootstrap interval."""
    possible = np.arange(DEPTH + 1)
    worth = {f"p_at_{cutoff}": (possible > 0) & (possible <= cutoff) for cutoff in CUTOFFS}
    worth["mrr"] = np.where(possible > 0, 1 / np.maximum(possible, 1), 0)
    observed = np.bincount(ranks, minlength=DEPTH + 1) / len(ranks)
    # Resampling words changes only how many have each rank.
    resampled = np.random.default_rng(0).multinomial(len(ranks), observed, RESAMPLES) / len(ranks)
    result: dict[str, object] = {"n": len(ranks)}
    for name, values in worth.items():
        result[name] = percent(observed @ values)
        result[f"{name}_interval"] = [percent(end) for end in np.quantile(resampled @ values, [0.025, 0.975])]
    return result


def calibration_error(probabilities: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error, over bins of equal width."""
    bins = np.minimum((probabilities * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return round(float(np.abs(np.bincount(bins, probabilities - right)).sum() / len(right)), 4)


def precision_by_coverage(probabilities: np.ndarray, right: np.ndarray) -> list[dict[str, float]]:
    """What a user gets by keeping only the answers above each of several thresholds."""
    thresholds = np.unique(np.quantile(probabilities, np.arange(CURVE_POINTS) / CURVE_POINTS, method="lower"))
    return [
        {
            "threshold": round(float(least), 4),
            "coverage": percent(kept.mean()),
            "precision": percent(right[kept].mean()),
        }
        for least in thresholds[::-1]
        for kept in [probabilities >= least]
    ]


def paired_p_value(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """McNemar's exact two-sided test on the words where two methods differ."""
    from scipy.stats import binomtest

    wins, losses = int((first_right & ~second_right).sum()), int((second_right & ~first_right).sum())
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0

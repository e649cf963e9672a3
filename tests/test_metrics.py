import numpy as np
import pytest

from korpu.evaluation.metrics import calibration_error, paired_p_value, precision_by_coverage, rank_of, scores
from korpu.evaluation.predictions import Prediction
from korpu.evaluation.results import result_rows


def test_any_gold_translation_counts():
    assert rank_of(["a", "b", "c"], {"c", "b"}) == 2
    assert rank_of(["a"], {"b"}) == 0


def test_precision_and_mrr():
    measured = scores(np.array([1, 2, 5, 10, 0]))
    assert [measured[name] for name in ("n", "p_at_1", "p_at_5", "p_at_10", "mrr")] == [5, 20, 60, 80, 36]


def test_interval_is_the_binomial_one():
    low, high = scores(np.repeat([1, 0], [300, 700]))["p_at_1_interval"]
    margin = 196 * (0.3 * 0.7 / 1000) ** 0.5
    assert (low, high) == pytest.approx((30 - margin, 30 + margin), abs=0.2)


def test_paired_test_looks_only_at_disagreements():
    first, second = np.repeat([True, True, False], [50, 6, 50]), np.repeat([True, False], [50, 56])
    assert paired_p_value(first, second) == pytest.approx(2 / 2**6)
    assert paired_p_value(first, first) == 1


def test_calibration_and_coverage():
    probabilities, right = np.repeat([0.95, 0.25], 4), np.array([1, 1, 1, 0, 1, 0, 0, 0], bool)
    assert calibration_error(probabilities, right) == pytest.approx(0.1)
    assert precision_by_coverage(probabilities, right) == [
        {"threshold": 0.95, "coverage": 50, "precision": 75},
        {"threshold": 0.25, "coverage": 100, "precision": 50},
    ]


def test_words_spelled_as_their_translation_are_reported_apart():
    predictions = [
        Prediction("vecmap", "csls", False, "iv", word, 7, False, gold, ["film"], [0.5], rank)
        for word, gold, rank in [("film", ["film", "movie"], 1), ("ev", ["house"], 0)]
    ]
    rows = result_rows(predictions, {"iv": 50.0}, "default", "settings", ("csls", False))
    assert [(row["subset"], row["n"], row["p_at_1"]) for row in rows] == [
        ("iv", 2, 50),
        ("iv-nonidentical", 1, 0),
    ]

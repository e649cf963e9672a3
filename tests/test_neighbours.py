import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from korpu.alignment.neighbours import crowding, nearest, nearest_by_csls, unit
from korpu.kernels.compiler import has_feature


def vectors(count, dim, seed):
    return unit(np.random.default_rng(seed).standard_normal((count, dim), np.float32))


@pytest.mark.parametrize(
    ("queries", "targets", "dim", "k"),
    [(1, 1, 1, 3), (70, 1003, 300, 10), (33, 5, 7, 10), (1500, 400, 33, 40)],
)
def test_nearest_matches_a_full_sort(queries, targets, dim, k):
    left, right = vectors(queries, dim, 0), vectors(targets, dim, 1)
    ids, scores = nearest(left, right, k)
    cosines = left.astype(float) @ right.T.astype(float)
    np.testing.assert_allclose(scores, -np.sort(-cosines)[:, :k], atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(cosines, ids, 1), scores, atol=1e-6)
    assert all(len(set(row)) == len(row) for row in ids.tolist())


@pytest.mark.parametrize("spread", [0.3, 0.01])
def test_nearest_is_exact_among_targets_closer_than_eight_bits_can_tell(spread):
    centre = vectors(1, 300, 4)
    left, right = (unit(centre + spread * vectors(count, 300, count)) for count in (50, 3000))
    expected = -np.sort(-left.astype(float) @ right.T.astype(float))[:, :10]
    np.testing.assert_allclose(nearest(left, right, 10)[1], expected, atol=1e-6)


def test_ties_go_to_the_earlier_target():
    ids, scores = nearest(np.zeros((2, 5), np.float32), vectors(40, 5, 0), 3)
    assert ids.tolist() == [[0, 1, 2]] * 2 and not scores.any()


def test_extreme_scores_do_not_overflow():
    axes = np.float32([[1, 0], [-1, 0], [0, 1]])
    ids, scores = nearest(axes, axes, 3, np.float32([0.5, -0.5, 0]))
    assert ids[0].tolist() == [0, 2, 1]
    assert scores[0].tolist() == [1.5, 0, -1.5]


def test_csls_matches_its_definition():
    left, right = vectors(200, 20, 2), vectors(300, 20, 3)
    cosines = left @ right.T
    expected = 2 * cosines - np.sort(cosines, axis=0)[-10:].mean(axis=0)
    ids, scores = nearest_by_csls(left, right, crowding(right, left), 5)
    assert (ids == np.argsort(-expected)[:, :5]).all()
    np.testing.assert_allclose(scores[:, 0], expected.max(axis=1), atol=1e-5)


@pytest.mark.parametrize("features", ["", "+avx2"])
def test_kernels_are_right_without_wide_vector_instructions(features):
    if features and not has_feature("avx2"):
        pytest.skip("this processor lacks AVX2")
    here = Path(__file__)
    tests = [here, *(here.with_name(name) for name in ("test_training_kernels.py", "test_spelling.py"))]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not wide_vector", *tests],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout

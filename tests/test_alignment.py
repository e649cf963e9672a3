import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes, sqrtm
from scipy.stats import ortho_group

from korpu.alignment import maps
from korpu.alignment.neighbours import nearest, unit
from korpu.alignment.projection import Projection
from korpu.alignment.recipes import Aligner
from korpu.alignment.settings import Alignment
from korpu.text.vocabulary import Vocabulary
from korpu.training.embedding import Embedding

WORDS, DIM = 600, 16


def embedding(vectors, language):
    words = [f"{language}{number}" for number in range(len(vectors))]
    return Embedding(Vocabulary(words, np.full(len(words), 5)), vectors.astype(np.float32))


@pytest.fixture(scope="module")
def languages():
    """Word i translates word i: the same point, rotated and blurred."""
    random = np.random.default_rng(0)
    x = random.standard_normal((WORDS, DIM)) * np.linspace(0.6, 1.6, DIM) + 0.3
    return x, (x + 0.15 * random.standard_normal(x.shape)) @ ortho_group.rvs(DIM, random_state=1)


def accuracy(x, z, settings, seeds):
    source, target = embedding(x, "x"), embedding(z, "z")
    projections = Aligner(source, target, settings, 0).fit(np.column_stack([np.arange(seeds)] * 2))
    found = nearest(projections[0].apply(source.vectors), projections[1].apply(target.vectors), 1)[0]
    return np.mean(found[seeds:, 0] == np.arange(seeds, WORDS))


@pytest.mark.parametrize("mapping", ["procrustes", "vecmap", "contrastive"])
@pytest.mark.parametrize("meemi", [False, True])
def test_each_mapping_translates_unseen_words(languages, mapping, meemi):
    assert accuracy(*languages, Alignment(), 100) < 0.05
    assert accuracy(*languages, Alignment(mapping, "unit-centre-unit", meemi=meemi), 100) > 0.95


@pytest.mark.parametrize("growth", [{"self_learning": True}, {"refinements": 5}])
def test_mining_recovers_from_fewer_pairs_than_dimensions(languages, growth):
    assert 0.05 < accuracy(*languages, Alignment("procrustes", "unit-centre-unit"), 7) < 0.9
    assert accuracy(*languages, Alignment("procrustes", "unit-centre-unit", **growth), 7) > 0.95


@pytest.mark.parametrize("mapping", ["procrustes", "vecmap", "contrastive"])
def test_languages_may_differ_in_width(languages, mapping):
    assert (
        accuracy(languages[0], languages[1][:, :14], Alignment(mapping, "centre-unit", meemi=True), 200) > 0.9
    )


def test_procrustes_agrees_with_scipy(languages):
    np.testing.assert_allclose(
        maps.procrustes(*languages)[0], orthogonal_procrustes(*languages)[0], atol=1e-8
    )


def test_vecmap_takes_the_papers_steps(languages):
    x, z = languages
    colours = [sqrtm(side.T @ side) for side in languages]
    white = [side @ np.linalg.inv(colour) for side, colour in zip(languages, colours, strict=True)]
    u, s, vt = np.linalg.svd(white[0].T @ white[1])
    x_steps, z_steps = (
        w @ r * s**0.5 @ r.T @ c @ r for w, r, c in zip(white, (u, vt.T), colours, strict=True)
    )
    x_map, z_map = maps.vecmap(x, z)
    np.testing.assert_allclose(x @ x_map @ (z @ z_map).T, x_steps @ z_steps.T, atol=1e-3)


def test_an_unknown_word_stays_unknown_through_centring(languages):
    projection = Projection.normalising(languages[0], ("unit", "centre", "unit"))
    assert not projection.apply(np.zeros((1, DIM), np.float32)).any()
    centred = unit(languages[0]) - unit(languages[0]).mean(axis=0)
    np.testing.assert_allclose(projection.apply(languages[0]), unit(centred), atol=1e-5)

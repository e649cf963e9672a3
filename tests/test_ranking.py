"""The networks and losses behind the default method, and what the reranker makes of the sample."""

import numpy as np
import pytest

from korpu.alignment.contrastive import TEMPERATURE, contrastive_gradients
from korpu.alignment.neighbours import unit
from korpu.evaluation.metrics import calibration_error
from korpu.lexicon.lexicon import Lexicon
from korpu.lexicon.side import Side
from korpu.methods import METHODS
from korpu.pipeline.run import SIDES
from korpu.ranking.analogies import Analogies
from korpu.ranking.fitting import Effort, study
from korpu.ranking.network import Lists, Network, any_right_loss, each_item_loss
from korpu.ranking.ranker import fit_ranker
from korpu.ranking.spellings import Index, Spellings
from korpu.ranking.tables import Table
from korpu.translation.builder import Builder


def numerical_gradient(loss, parameter):
    gradient = np.zeros_like(parameter)
    for place in np.ndindex(parameter.shape):
        kept, losses = parameter[place], []
        for nudge in (1e-6, -1e-6):
            parameter[place] = kept + nudge
            losses.append(loss())
        parameter[place], gradient[place] = kept, (losses[0] - losses[1]) / 2e-6
    return gradient


def plain_each_item(scores, labels):
    return np.logaddexp(0, np.where(labels, -scores, scores)).sum()


def plain_any_right(scores, labels):
    return np.log(1 + np.exp(scores).sum()) - np.log(np.exp(scores[labels]).sum() or 1)


@pytest.mark.parametrize(
    ("loss", "plain"), [(each_item_loss, plain_each_item), (any_right_loss, plain_any_right)]
)
def test_network_gradients_are_numerical_ones(loss, plain):
    random = np.random.default_rng(0)
    network = Network(
        [random.normal(size=s) for s in ((3, 4), (4, 1))], [random.normal(size=n) for n in (4, 1)]
    )
    present = np.array([[1, 1, 1], [1, 1, 0], [1, 1, 1]], bool)
    lists = Lists(random.normal(size=(3, 3, 3)), present, np.array([[1, 0, 1], [0, 1, 0], [0, 0, 0]], bool))

    def mean_loss():
        rows = zip(network.scores(lists.features, present), lists.labels, present, strict=True)
        return np.mean([plain(scores[kept], labels[kept]) for scores, labels, kept in rows])

    for parameter, gradient in zip(
        network.weights + network.biases, network.gradients(lists, loss), strict=True
    ):
        np.testing.assert_allclose(gradient, numerical_gradient(mean_loss, parameter), atol=1e-5)


def test_contrastive_gradients_are_numerical_ones():
    random = np.random.default_rng(1)
    vectors, matrices = list(random.normal(size=(2, 7, 4))), list(random.normal(size=(2, 4, 3)))

    def loss():
        x, z = (unit(side @ matrix) for side, matrix in zip(vectors, matrices, strict=True))
        logits = [x[:3] @ z.T / TEMPERATURE, z[:3] @ x.T / TEMPERATURE]
        return sum(np.log(np.exp(side).sum(axis=1)).sum() - np.trace(side) for side in logits)

    for matrix, gradient in zip(
        matrices, contrastive_gradients(vectors, [np.arange(7)] * 2, matrices, 3), strict=True
    ):
        np.testing.assert_allclose(gradient, numerical_gradient(loss, matrix), atol=1e-4)


def test_ranker_is_calibrated_on_new_lists():
    def lists(count, seed):
        random = np.random.default_rng(seed)
        features = random.standard_normal((count, 8, 3), np.float32)
        merit = 2 * features[..., 0] - np.abs(features[..., 1]) + random.gumbel(size=(count, 8))
        labels = (merit == merit.max(axis=1, keepdims=True)) & (merit > 2)
        return Lists(features, np.ones_like(labels), labels)

    ranker, trial = fit_ranker(lists(1500, 0), np.random.default_rng(0))
    fresh = lists(3000, 1)
    places, probabilities = ranker.rank(fresh.features, fresh.present)
    right = np.take_along_axis(fresh.labels, places, 1)[:, 0]
    assert right.mean() > 0.45
    assert calibration_error(probabilities[:, 0], right) < 0.05
    assert trial.right[:, 0].mean() == pytest.approx(right.mean(), abs=0.05)
    assert (np.diff(probabilities) <= 0).all()


def test_analogies_prefer_the_usual_change():
    stems = {"kitab": "book", "qələm": "pen", "maşın": "car", "çiçək": "flower"}
    headwords = Spellings.of([*stems, *(f"{stem}lar" for stem in list(stems)[1:])])
    targets = Spellings.of([*stems.values(), *(f"{word}s" for word in stems.values()), "booking"])
    translations = np.array([[0], [1], [2], [3], [5], [6], [7]])
    analogies = Analogies.fit(Index.of(headwords), translations, targets)
    asked = Spellings.of(["kitablar"]), headwords, targets
    support = analogies.support(asked, np.array([[0, 4, 8]]), np.array([[0]]), np.array([[[0]]]))
    assert support.ravel().tolist() == [0, 0.5, 0]


def test_a_words_own_entry_never_shapes_its_features(sample_run):
    """Give one development word another translation: its labels must change, and nothing else about it."""
    run = sample_run
    sides = [Side.load(run, side, 5) for side in SIDES]
    folders = [run.work / run.read("train")["methods"]["korpu"]["scored"][side] for side in SIDES]
    direction = Builder("korpu", METHODS["korpu"], sides, folders, 0).direction(reverse=False)
    pairs = Lexicon.load(run.artifact(run.read("dictionaries")["lexicon"]).path).train
    before = study("", pairs, direction, Effort(2, 40, 0), 0)
    changed = [(word, "the" if word == before.words[0] else translation) for word, translation in pairs]
    after = study("", changed, direction, Effort(2, 40, 0), 0)
    assert after.words[0] == before.words[0]
    assert (after.lists.labels[0] != before.lists.labels[0]).any()
    np.testing.assert_allclose(after.lists.features[0], before.lists.features[0], atol=1e-5)


@pytest.mark.parametrize("size", [0, 1, 2, 7, 1000])
def test_table_answers_as_a_dict_does(size):
    random = np.random.default_rng(size)
    keys = random.integers(2**64, size=size + 150, dtype=np.uint64)
    places = {key: place for place, key in enumerate(keys[:size].tolist())}
    wanted = random.choice(keys, (30, 11))
    expected = [[places.get(key, -1) for key in row] for row in wanted.tolist()]
    assert Table.numbering(keys[:size]).get(wanted, -1).tolist() == expected

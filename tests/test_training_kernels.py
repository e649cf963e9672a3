"""Each training kernel against a plain NumPy version of the same arithmetic."""

from itertools import cycle

import numpy as np
import pytest

from korpu.kernels.compiler import cache_folder
from korpu.kernels.joint import train_joint
from korpu.kernels.objective import Batch, Model
from korpu.kernels.rows import UNITS_PER_ONE
from korpu.kernels.sampling import LONGEST_PIECE, Text, draw_words, subsample
from korpu.kernels.skipgram import train_skipgram
from korpu.training.batches import alias_table
from korpu.training.memory import new_matrix, new_scratch, new_windows
from korpu.training.subwords import hash_ngrams, lay_out
from korpu.training.trainers import both_directions, word_vectors

WORDS = ["kitab", "kitablar", "kitabı", "ev", "evlər", "banana", "ọ̀rọ̀", "book", "books", "house", "a", "word"]
SOURCE_WORDS, DIM = 7, 37
PAIRS = np.array([[0, 0], [0, 1], [1, 1], [3, 2], [6, 4], [6, 3]])


def plain_ngrams(word, minn, maxn):
    wrapped = f"<{word}>"
    spans = [(start, size) for start in range(len(wrapped)) for size in range(max(minn, 1), maxn + 1)]
    grams = [wrapped[start : start + size] for start, size in spans if start + size <= len(wrapped)]
    return [gram for gram in grams if gram not in "<>" or len(gram) > 1]


def plain_hash(gram):
    value = 2166136261
    for byte in gram.encode():
        value = (value ^ (byte | 0xFFFFFF00 if byte >= 0x80 else byte)) * 16777619 % 2**32
    return value


def test_hash_has_fasttexts_values():
    assert [plain_hash(gram) for gram in ("<ab", "<və", "ọ̀r")] == [1218209508, 1273874105, 1198324802]


@pytest.mark.parametrize(("minn", "maxn"), [(3, 6), (1, 2), (5, 5), (0, 0)])
def test_ngram_hashes_match_reference(minn, maxn):
    words = [*WORDS, "हिन्दी", "😀x"]
    hashes, offsets = hash_ngrams(words, minn, maxn)
    for at, word in enumerate(words):
        assert hashes[offsets[at] : offsets[at + 1]].tolist() == list(
            map(plain_hash, plain_ngrams(word, minn, maxn))
        )


def test_merged_rows_give_the_mean_of_own_row_and_ngrams():
    layout = lay_out(WORDS, 3, 6)
    matrix = new_matrix([layout], DIM, 1.0, np.random.default_rng(0))
    row_of = dict(zip(layout.ngram_keys.tolist(), layout.ngram_rows.tolist(), strict=True))
    vectors = word_vectors(matrix, 0, len(WORDS), DIM)
    for at, word in enumerate(WORDS):
        rows = [at, *(row_of[plain_hash(gram)] for gram in plain_ngrams(word, 3, 6))]
        np.testing.assert_allclose(
            vectors[at], matrix.values[rows, :DIM].mean(axis=0) / UNITS_PER_ONE, atol=1e-6
        )


def test_only_ngrams_of_the_same_words_share_a_row():
    layout = lay_out(WORDS, 3, 6)
    row_of = dict(zip(layout.ngram_keys.tolist(), layout.ngram_rows.tolist(), strict=True))
    users = {row: {word} for row, word in enumerate(WORDS)}
    for gram in {gram for word in WORDS for gram in plain_ngrams(word, 3, 6)}:
        containing = {word for word in WORDS if gram in plain_ngrams(word, 3, 6)}
        assert users.setdefault(row_of[plain_hash(gram)], containing) == containing
    assert layout.row_count == len(users) < len(row_of) / 3


def test_row_cap_keeps_the_most_widely_used_ngrams():
    layout = lay_out(WORDS, 3, 6, row_cap=1)
    assert layout.row_count == len(WORDS) + 1
    assert plain_hash("kitab") in layout.ngram_keys and plain_hash("<ev") not in layout.ngram_keys


def test_negatives_follow_their_weights():
    weights = np.array([500, 1, 30, 30, 200, 7.0]) ** 0.75
    words = np.empty(400_000, np.int32)
    draw_words(alias_table(weights), np.array([1], np.uint64), words)
    np.testing.assert_allclose(np.bincount(words) / len(words), weights / weights.sum(), atol=0.003)


def subsampled(first, second, sentences):
    kept, bounds = np.empty(100_000, np.int32), np.empty(50_001, np.int64)
    pieces = subsample(first, second, np.array(sentences), np.array([3], np.uint64), kept, bounds)
    return [kept[bounds[at] : bounds[at + 1]].tolist() for at in range(pieces)]


def test_subsample_numbers_both_texts_and_drops_rare_and_lone_words():
    keep = np.ones(3, np.float32)
    first = Text(np.array([0, 9, 1, 2, 9], np.int32), np.array([0, 3, 5]), keep, 0)
    second = Text(np.array([2, 1, 0], np.int32), np.array([0, 3]), keep, 3)
    assert subsampled(first, second, [2, 1, 0]) == [[5, 4, 3], [0, 1]]


def test_subsample_keeps_at_the_given_rate_and_cuts_long_sentences():
    text = Text(np.tile(np.array([0, 1], np.int32), 40_000), np.array([0, 80_000]), np.float32([0.25, 1]), 0)
    pieces = subsampled(text, text, [0])
    assert max(map(len, pieces)) == LONGEST_PIECE
    assert np.bincount(np.concatenate(pieces)) == pytest.approx([10_000, 40_000], rel=0.03)


class Plain:
    """A matrix in floating point, with words as weighted sums of rows."""

    def __init__(self, matrix):
        self.values = matrix.values[:, :DIM] / UNITS_PER_ONE
        spans = zip(matrix.offsets[:-1], matrix.offsets[1:], strict=True)
        self.words = [(matrix.rows[a:b], matrix.weights[a:b, 0]) for a, b in spans]

    def __getitem__(self, word):
        rows, weights = self.words[word]
        return weights @ self.values[rows] / weights.sum()

    def add(self, word, change):
        self.values[self.words[word][0]] += change


class Copy:
    """A borrowed output vector."""

    def __init__(self, outputs, word):
        self.word, self.vector, self.before = word, outputs[word], outputs[word]

    def hand_back(self, inputs, outputs, pull):
        towards = pull * (self.vector - inputs[self.word])
        inputs.add(self.word, towards)
        outputs.add(self.word, self.vector - towards - self.before)


def plain_step(hidden, terms, rate):
    error = np.zeros(DIM)
    for copy, label, weight in terms:
        gradient = rate * weight * (label - 1 / (1 + np.exp(-hidden @ copy.vector)))
        error += gradient * copy.vector
        copy.vector = copy.vector + gradient * hidden
    return error


def plain_training(model, batch, negatives_per_pair=None, entries=None, delta=0.0):
    """Skip-gram if `negatives_per_pair` is given, else the joint CBOW."""
    inputs, outputs, ring, drawn = Plain(model.inputs), Plain(model.outputs), [], 0
    pull = 2 * batch.rate * delta
    ring_pulls = cycle([pull * model.ring] + [0] * (model.fresh - 1))
    for start, end in zip(batch.bounds[:-1], batch.bounds[1:], strict=True):
        copies = {at: Copy(outputs, batch.tokens[at]) for at in range(start, end)}
        vectors = {at: inputs[batch.tokens[at]] for at in range(start, end)}
        errors = dict.fromkeys(vectors, 0.0)
        for at in range(start, end):
            word = batch.tokens[at]
            window = [other for other in vectors if 0 < abs(other - at) <= batch.radii[at]]
            hidden, positives = np.mean([vectors[other] for other in window], axis=0), [word]
            if entries and word in entries:
                fits = [inputs[t] @ (hidden + vectors[at]) / np.linalg.norm(inputs[t]) for t in entries[word]]
                positives.append(entries[word][np.argmax(fits)])
            while drawn < model.ring + at * model.fresh:
                if len(ring) == model.ring:
                    ring.pop(0).hand_back(inputs, outputs, next(ring_pulls))
                ring.append(Copy(outputs, batch.negatives[drawn]))
                drawn += 1
            if negatives_per_pair:
                weight = negatives_per_pair * len(window) / model.ring
                terms = [(copies[other], 1, 1) for other in window] + [(copy, 0, weight) for copy in ring]
                inputs.add(word, plain_step(inputs[word], terms, batch.rate))
                continue
            borrowed = [Copy(outputs, positive) for positive in positives]
            terms = [(copy, 1, 1) for copy in borrowed] + [(c, 0, 1) for c in ring if c.word not in positives]
            error = plain_step(hidden, terms, batch.rate)
            errors |= {other: errors[other] + error for other in window}
            for copy in borrowed:
                copy.hand_back(inputs, outputs, pull)
        for at in range(start, end):
            inputs.add(batch.tokens[at], errors[at])
            copies[at].hand_back(inputs, outputs, 0)
    for copy in ring:
        copy.hand_back(inputs, outputs, next(ring_pulls))
    return inputs.values, outputs.values


def setting(maxn, ring, fresh, rate=0.1):
    random = np.random.default_rng(5)
    inputs, outputs = (new_matrix([lay_out(WORDS, 3, maxn)], DIM, 0.8, random) for _ in range(2))
    tokens, negatives = (random.integers(len(WORDS), size=n, dtype=np.int32) for n in (17, ring + 16 * fresh))
    batch = Batch(tokens, np.array([0, 2, 9, 17]), random.integers(1, 5, 17, np.int32), negatives, rate)
    return Model(inputs, outputs, ring, fresh), batch, new_scratch(inputs.values.shape[1], ring, random)


def assert_matches(model, before, expected, atol=0.004):
    for matrix, old, new in zip(model[:2], before, expected, strict=True):
        assert np.abs(new - old).max() > 0.1
        np.testing.assert_allclose(Plain(matrix).values, new, atol=atol)
        # Every step is rounded to a unit, and with so few words each has several copies in the ring.
        units_off = (Plain(matrix).values - new) * UNITS_PER_ONE / max(1, model.ring / 15)
        assert np.sqrt(np.mean(units_off**2)) < 6
        assert not matrix.values[:, DIM:].any()


@pytest.mark.parametrize(("ring", "fresh", "atol"), [(15, 1, 0.015), (3, 3, 0.004), (70, 2, 0.04)])
def test_skipgram_matches_reference(ring, fresh, atol):
    model, batch, scratch = setting(6, ring, fresh, rate=0.03)
    before, expected = (
        [Plain(m).values for m in model[:2]],
        plain_training(model, batch, negatives_per_pair=5),
    )
    train_skipgram(model, batch, scratch, 5.0)
    assert_matches(model, before, expected, atol)


@pytest.mark.parametrize(("maxn", "ring", "fresh", "atol"), [(6, 6, 2, 0.005), (0, 5, 5, 0.004)])
def test_joint_cbow_matches_reference(maxn, ring, fresh, atol):
    model, batch, scratch = setting(maxn, ring, fresh)
    entries = {}
    for source, target in PAIRS + np.array([0, SOURCE_WORDS]):
        entries.setdefault(source, []).append(target)
        entries.setdefault(target, []).append(source)
    before, expected = [Plain(m).values for m in model[:2]], plain_training(model, batch, None, entries, 0.05)
    bilingual = both_directions(PAIRS, SOURCE_WORDS, len(WORDS) - SOURCE_WORDS, 0.05)
    train_joint(model, batch, scratch, bilingual, new_windows(model.inputs.values.shape[1]))
    assert_matches(model, before, expected, atol)


def test_update_is_the_numerical_gradient():
    """Two tokens, each the other's context, and all ten words involved distinct, so steps do not interact."""
    model, _, scratch = setting(0, 3, 3)
    tokens, negatives, rate = np.int32([0, 3]), np.int32([1, 2, 4, 5, 10, 11]), 0.5
    batch = Batch(tokens, np.array([0, 2]), np.int32([1, 1]), negatives, rate)
    matrices = np.array([Plain(matrix).values for matrix in model[:2]])

    def loss(v, u):
        terms = [(v[3], u[[0, 7]], u[[1, 2, 4]]), (v[0], u[[3, 9]], u[[5, 10, 11]])]
        return sum(
            np.logaddexp(0, -right @ h).sum() + np.logaddexp(0, wrong @ h).sum() for h, right, wrong in terms
        )

    gradient = np.zeros_like(matrices)
    for place in np.ndindex(matrices.shape):
        nudge = np.zeros_like(matrices)
        nudge[place] = 1e-5
        gradient[place] = (loss(*(matrices + nudge)) - loss(*(matrices - nudge))) / 2e-5
    bilingual = both_directions(np.array([[0, 0], [3, 2]]), SOURCE_WORDS, len(WORDS) - SOURCE_WORDS, 0.0)
    train_joint(model, batch, scratch, bilingual, new_windows(model.inputs.values.shape[1]))
    assert_matches(model, matrices, matrices - rate * gradient)


@pytest.mark.parametrize("side", [0, 1])
def test_steps_below_one_unit_are_right_on_average(side):
    model, batch, scratch = setting(0, 3, 3, rate=2e-5)
    before = Plain(model[side]).values
    expected = 500 * (plain_training(model, batch, negatives_per_pair=5)[side] - before)
    assert np.abs(expected).max() / 500 < 1 / UNITS_PER_ONE
    start = [matrix.values.copy() for matrix in model[:2]]
    moved = np.zeros_like(before)
    for _ in range(500):
        train_skipgram(model, batch, scratch, 5.0)
        moved += Plain(model[side]).values - before
        for matrix, values in zip(model[:2], start, strict=True):
            matrix.values[:] = values
    assert np.sum(moved * expected) / np.sum(expected**2) == pytest.approx(1, abs=0.05)
    assert abs(np.mean(moved - expected)) < 0.1 * np.std(expected)


def test_editing_any_kernel_file_changes_the_cache_folder(tmp_path):
    (tmp_path / "caller.py").write_text("a = 1")
    (tmp_path / "callee.py").write_text("b = 1")
    before = cache_folder(tmp_path)
    assert cache_folder(tmp_path) == before
    (tmp_path / "callee.py").write_text("b = 2")
    assert cache_folder(tmp_path) != before

"""The spelling kernels against plain references, and what the models built on them learn."""

import random
from functools import cache

import numpy as np
import pytest

from korpu.kernels.spelling import ADD, DROP, MOVE_ON, OUTCOMES, Words, count_edits
from korpu.ranking.morphology import Agreement
from korpu.ranking.profile import Profile
from korpu.ranking.spellings import Index, Spellings
from korpu.ranking.tables import NONE, heaviest
from korpu.ranking.transliteration import FREQUENCY_WEIGHT, Transliteration
from korpu.text.vocabulary import Vocabulary

# Not the usual romanisation, so only learning can get these right.
CIPHER = str.maketrans("aeioukltmnsr", "αεηουχλτμνξπ")


def profile(words):
    return Profile.of(Vocabulary(words, np.arange(len(words), 0, -1) + 4))


@pytest.fixture(scope="module")
def stems():
    chance = random.Random(0)
    syllables = [c + v for c in "kltmnsr" for v in "aeiou"]
    return list(dict.fromkeys("".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(700)))


@pytest.fixture(scope="module")
def learned(stems):
    ciphered = [word.translate(CIPHER) for word in stems]
    source, target = profile(ciphered), profile(stems)
    model = Transliteration.fit(Spellings.of(ciphered[:300]), np.arange(300), target, source.alphabet)
    return model, Spellings.of(ciphered[300:]), source, target


def best_path(edits, contexts, letters):
    """The likeliest edits, by plain recursion: (log probability, [(context, outcome), ...])."""

    @cache
    def path(i, j):
        def extend(before, *outcomes):
            steps = [(contexts[i], outcome) for outcome in outcomes]
            return before[0] + sum(edits[step] for step in steps), before[1] + steps

        ways = [extend(path(i, j - 1), ADD + letters[j - 1])] if j else []
        if i:
            ways.append(extend(path(i - 1, j), DROP, MOVE_ON))
        if i and j:
            ways.append(extend(path(i - 1, j - 1), letters[j - 1], MOVE_ON))
        return max(ways) if ways else extend((0.0, []), MOVE_ON)

    return path(len(contexts) - 1, len(letters))


def test_prefixes_and_keys_match_string_operations(stems):
    spellings, first, second = Spellings.of(stems), np.arange(len(stems) - 1), np.arange(1, len(stems))
    assert spellings.shared(first, spellings, second).tolist() == [
        max(n for n in range(9) if stems[at][:n] == stems[at + 1][:n]) for at in first
    ]
    keys, tails = spellings.keys(first, 2, 5).tolist(), [word[2:5] for word in stems[:-1]]
    assert len(set(keys)) == len(set(tails)) == len(set(zip(keys, tails, strict=True)))


def test_index_finds_words_prefixes_and_alphabetical_neighbours():
    index, asked = Index.of(Spellings.of(["evlər", "ev", "kitab", "at"])), Spellings.of(["evlərdə", "ev"])
    assert index.find(asked).tolist() == [NONE, 1]
    assert index.prefixes(asked, 5).tolist() == [[NONE, 0, NONE, NONE, 1], [NONE] * 5]
    assert index.around(asked, 2)[0].tolist() == [1, 0, 2, NONE]


def test_edit_counts_match_reference():
    generator = np.random.default_rng(0)
    edits = -generator.uniform(0.1, 3, (5, OUTCOMES)).astype(np.float32)
    contexts = np.array([generator.permutation(5) for _ in range(20)])
    sources = Words(contexts, generator.integers(2, 6, 20))
    targets = Words(
        np.array([generator.permutation(9) for _ in range(20)], np.uint8), generator.integers(1, 7, 20)
    )
    counts, expected = np.zeros((2, *edits.shape), np.float32)
    count_edits(edits, sources, targets, np.full(20, -12, np.float32), np.empty((9, 9), np.float32), counts)
    for pair in range(20):
        score, steps = best_path(
            edits, contexts[pair, : sources.lengths[pair]], targets.letters[pair, : targets.lengths[pair]]
        )
        for step in steps:
            expected[step] += 1 / (1 + np.exp(-12 - score))
    np.testing.assert_allclose(counts, expected, atol=1e-4)


def test_scores_match_reference(learned):
    model, words, source, target = learned
    words, candidates = words.take(slice(6)), np.arange(296, 308).reshape(6, 2)
    scores, contexts = model.score(words, source.morphology, target, candidates), model.as_sources(words)
    for (row, place), word in np.ndenumerate(candidates):
        length = target.spellings.lengths[word]
        path = best_path(
            model.edits, contexts.letters[row, : contexts.lengths[row]], target.coded[word, :length]
        )
        assert scores[row, place, 0] == pytest.approx(path[0] - target.chance[word, length], abs=1e-3)


def test_search_equals_scoring_every_word(learned):
    model, words, source, target = learned
    words = words.take(slice(37))
    everything = np.tile(np.arange(len(target.spellings)), (37, 1))
    scores = (
        model.score(words, source.morphology, target, everything)[..., 1]
        + FREQUENCY_WEIGHT * target.frequencies
    )
    found = model.search(words, source.morphology, target, 5)
    np.testing.assert_allclose(np.take_along_axis(scores, found, 1), -np.sort(-scores)[:, :5], atol=1e-3)


def test_correspondences_between_scripts_are_learned(learned):
    model, words, source, target = learned
    untrained = Transliteration.fit(words.take(slice(0)), np.arange(0), target, source.alphabet)
    right = [
        np.mean(each.search(words, source.morphology, target, 1)[:, 0] == 300 + np.arange(len(words)))
        for each in (untrained, model)
    ]
    assert right[0] < 0.8 and right[1] > 0.97


def test_endings_are_found_in_a_vocabulary_and_matched_through_a_dictionary(stems):
    language = profile(stems + [f"{stem}ing" for stem in stems])
    assert (language.bases[len(stems) :] == np.arange(len(stems))).all()
    sources = Spellings.of([f"{stem}{ending}" for ending in ("", "lər") for stem in stems])
    agreement = Agreement.fit(sources, language.endings, np.ones(len(sources)))
    fit = agreement.log_ratio(Spellings.of(["evlər"]), language.endings[None, [0, -1]])[0]
    assert fit[0] < -2 and fit[1] > 0.5


def test_heaviest_sums_duplicates():
    ids, weights = heaviest(np.array([[4, 2, 4, NONE], [NONE] * 4]), np.float32([1, 1.5, 1, 9]), 3)
    assert ids.tolist() == [[4, 2, NONE], [NONE] * 3]
    assert weights.tolist() == [[2, 1.5, 0], [0, 0, 0]]

"""What the ranker draws from a dictionary, for one direction of translation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korpu.ranking.analogies import Analogies
from korpu.ranking.morphology import Agreement
from korpu.ranking.profile import Profile
from korpu.ranking.relatives import Pool, Terms
from korpu.ranking.spellings import Spellings
from korpu.ranking.tables import NONE, joint_key, padded_lists
from korpu.ranking.transliteration import Transliteration

TRANSLATIONS_KEPT = 8
HEADWORDS_KEPT = 6
SPELLING_PAIRS = 40_000


@dataclass(frozen=True, eq=False)
class Knowledge:
    headwords: Pool
    vectors: np.ndarray
    """The headwords' vectors in the shared space."""
    translations: np.ndarray
    """Each headword's translations, as target ids."""
    unchanged: np.ndarray
    """Whether a headword is its own translation."""
    headwords_of: np.ndarray
    """For each target word some headwords that it translates, and the count of them all."""
    headword_counts: np.ndarray
    analogies: Analogies
    transliteration: Transliteration
    agreements: list[Agreement]
    """One for each of `target_traits`."""

    @classmethod
    def fit(cls, headwords: Terms, pairs: np.ndarray, source: Profile, target: Profile) -> "Knowledge":
        """`pairs` is (n, 2): a row of `headwords` and the id of a translation."""
        rows, targets = pairs.T
        count, target_count = len(headwords.spellings), len(target.spellings)
        same = target.index.find(headwords.spellings)[rows] == targets
        # Words that are merely copied would drown what the others tell about spellings and endings.
        sources, changed = headwords.spellings.take(rows[~same]), targets[~same]
        weights = 1 / np.bincount(rows)[rows[~same]] ** 0.5
        sample = slice(None, None, 1 + len(changed) // SPELLING_PAIRS)
        pool = Pool.of(headwords.spellings, headwords.frequencies)
        translations = padded_lists(rows, targets, count, TRANSLATIONS_KEPT)
        return cls(
            headwords=pool,
            analogies=Analogies.fit(pool.forwards, translations, target.spellings),
            vectors=headwords.vectors,
            translations=translations,
            unchanged=np.bincount(rows, same, count) > 0,
            headwords_of=padded_lists(targets, rows, target_count, HEADWORDS_KEPT),
            headword_counts=np.bincount(targets, minlength=target_count),
            transliteration=Transliteration.fit(
                sources.take(sample), changed[sample], target, source.alphabet
            ),
            agreements=[Agreement.fit(sources, traits, weights) for traits in target_traits(target, changed)],
        )

    def votes(self, headwords: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The translations of weighted headwords. One with many translations gives each less."""
        targets = np.where(headwords[..., None] == NONE, NONE, self.translations[headwords])
        return targets, weights[..., None] / np.sqrt(
            np.maximum(1, (targets != NONE).sum(axis=-1, keepdims=True))
        )


def target_traits(target: Profile, ids: np.ndarray) -> list[np.ndarray]:
    """Keys for what a target word's form tells: its ending, those it takes, its last and first letters."""
    spellings = target.spellings
    last_letters = (spellings.keys(ids, spellings.lengths[ids] - size) for size in (1, 2, 3))
    paradigms = joint_key(target.endings[ids], target.paradigms[ids])
    return [target.endings[ids], paradigms, *last_letters, spellings.keys(ids, 0, 2)]


def terms_of(words: Sequence[str], vectors: np.ndarray, source: Profile) -> Terms:
    spellings = Spellings.of(words)
    ids = source.index.find(spellings)
    return Terms(spellings, vectors, np.where(ids == NONE, 0, source.frequencies[ids]))

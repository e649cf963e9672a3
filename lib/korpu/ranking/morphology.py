"""Endings, learned from a vocabulary alone, and which endings translate which, learned from a dictionary."""

from dataclasses import dataclass

import numpy as np

from korpu.ranking.spellings import Index, Spellings
from korpu.ranking.tables import NONE, Table, joint_key

SHORTEST_STEM = 3
LONGEST_ENDING = 10
WORDS_STUDIED = 100_000
ALPHABETICAL_REACH = 8
SOURCE_ENDING_LENGTHS = (1, 2, 3, 4, 5, 6)
BACKOFF_WEIGHT = 8.0


@dataclass(frozen=True, eq=False)
class Morphology:
    occurrences: Table
    """How many words end in a string."""
    removals: Table
    """How many of those are still a word without it."""
    alternations: Table
    """How many stems take both of two endings."""

    @classmethod
    def of(cls, vocabulary: Spellings) -> "Morphology":
        index = Index.of(vocabulary.take(slice(WORDS_STUDIED)))
        words, rows = index.spellings, index.spellings.rows
        stems = words.lengths[:, None] - np.arange(1, LONGEST_ENDING + 1)
        endings, possible = words.keys(rows, stems), stems >= SHORTEST_STEM
        removable = possible & (index.prefixes(words, LONGEST_ENDING) != NONE)

        first = np.tile(index.order, ALPHABETICAL_REACH)
        second = np.concatenate([np.roll(index.order, -step - 1) for step in range(ALPHABETICAL_REACH)])
        shared = words.shared(first, words, second)
        related = shared > SHORTEST_STEM
        swaps = words.keys(first[related], shared[related]) + words.keys(second[related], shared[related])
        return cls(
            Table.counting(endings[possible], least=2),
            Table.counting(endings[removable], least=2),
            Table.counting(swaps, least=3),
        )

    def removability(self, endings: np.ndarray) -> np.ndarray:
        """The log of the share of words with this ending that are a word without it; 0 for no ending."""
        share = (self.removals.get(endings) + 0.02) / (self.occurrences.get(endings) + 10)
        return np.where(endings == 0, 0, np.log(share))

    def alternation(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.log1p(self.alternations.get(first + second))

    def kinship(self, words: Spellings, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """How much two words look like forms of one: 1 for the same word, 0 without a shared stem."""
        first, second = np.broadcast_arrays(first, second)
        shared = words.shared(first, words, second)
        near = (shared >= SHORTEST_STEM) & (first != NONE) & (second != NONE)
        stems = shared[near]
        swaps = self.alternation(words.keys(first[near], stems), words.keys(second[near], stems))
        strength = np.zeros(shared.shape, np.float32)
        strength[near] = np.minimum(1, (swaps + 0.5) / 6) * (1 - 0.55 ** (stems - 2))
        strength[(first == second) & (first != NONE)] = 1
        return strength

    def analyse(self, index: Index) -> tuple[np.ndarray, np.ndarray]:
        """Each word's likeliest base, a more frequent word that it extends (else itself), and its ending."""
        words, rows = index.spellings, index.spellings.rows
        stems = words.lengths[:, None] - np.arange(1, LONGEST_ENDING + 1)
        bases = index.prefixes(words, LONGEST_ENDING)
        plausible = (bases != NONE) & (stems >= SHORTEST_STEM) & (bases < 4 * rows + 100)
        evidence = np.where(plausible, self.removals.get(words.keys(rows, stems)), 0)
        cut, is_derived = evidence.argmax(axis=1)[:, None], evidence.max(axis=1) >= 10
        base = np.where(is_derived, np.take_along_axis(bases, cut, 1).ravel(), rows.ravel())
        return base, words.keys(rows.ravel(), words.lengths[base])


@dataclass(frozen=True, eq=False)
class Agreement:
    """How a source word's last letters shift the odds of one trait of its translation, such as its ending."""

    traits: Table
    endings: Table
    together: Table

    @classmethod
    def fit(cls, sources: Spellings, traits: np.ndarray, weights: np.ndarray) -> "Agreement":
        endings = _last_letters(sources)
        spread = np.broadcast_to(weights[:, None], endings.shape)
        return cls(
            Table.counting(traits, weights / max(weights.sum(), 1)),
            Table.counting(endings, spread),
            Table.counting(joint_key(endings, traits[:, None]), spread),
        )

    def log_ratio(self, sources: Spellings, traits: np.ndarray) -> np.ndarray:
        """log P(trait | ending) / P(trait), for a list of traits per source. Long endings refine short."""
        prior = self.traits.get(traits) + 1e-4
        probability = prior
        for ending in _last_letters(sources).T[:, :, None]:
            seen = self.together.get(joint_key(ending, traits))
            probability = (seen + BACKOFF_WEIGHT * probability) / (self.endings.get(ending) + BACKOFF_WEIGHT)
        return np.log(probability / prior + 0.01)


def _last_letters(words: Spellings) -> np.ndarray:
    lengths = np.array(SOURCE_ENDING_LENGTHS)
    return joint_key(words.keys(words.rows, words.lengths[:, None] - lengths), lengths)

"""Spelling correspondences between two languages, learned from the dictionary's look-alike pairs.

Each source letter, given its neighbours, writes one target letter or none, and may then add more. Learning
starts from the letters' romanisations, so the two scripts need not be the same.
"""

from dataclasses import dataclass

import numpy as np
from anyascii import anyascii

from korpu.kernels.simd import LANES, aligned_zeros
from korpu.kernels.spelling import (
    ADD,
    DROP,
    IMPOSSIBLE,
    MOVE_ON,
    OUTCOMES,
    Words,
    count_edits,
    scan_spellings,
    score_spellings,
)
from korpu.kernels.topk import Best
from korpu.ranking.morphology import SHORTEST_STEM, Morphology
from korpu.ranking.profile import Profile
from korpu.ranking.spellings import LONGEST, Spellings
from korpu.ranking.tables import Table, joint_key
from korpu.threads import for_each_slice

CONTEXT_LEVELS_BY_ROUND = (1, 1, 1, 2, 3, 3)
"""Contexts come in late, once the pairs are sorted out: they could explain any pair by rote."""
PRIOR_WEIGHT = 6.0
LOOK_ALIKE_LOG_ODDS = -1.0
ENDING_COST = 2.0
FREQUENCY_WEIGHT = 0.5
"""How much the search for similar spellings favours frequent words."""
EDGE = 1


@dataclass(frozen=True, eq=False)
class Transliteration:
    contexts: Table
    """The row of `edits` for a letter in its context. Row 0 serves unknown letters."""
    edits: np.ndarray

    @classmethod
    def fit(
        cls, sources: Spellings, targets: np.ndarray, target: Profile, letters: np.ndarray
    ) -> "Transliteration":
        """Learn from `sources` and their translations' ids. `letters` are the source's code points."""
        letters = np.union1d(np.append(letters, EDGE), sources.letters)
        prior = np.stack([_expected_edits(chr(letter), target.alphabet) for letter in letters])
        base_rows = np.searchsorted(letters, _framed(sources)[:, 1:-1])
        inside = np.arange(LONGEST + 1) <= sources.lengths[:, None]
        # Counts are kept for the widest contexts; each narrower context sums those that it contains.
        levels = [keys[inside] for keys in _context_keys(sources)]
        _, examples, widest = np.unique(levels[-1], return_index=True, return_inverse=True)
        tallies = np.zeros(inside.shape, np.int64)
        tallies[inside] = widest
        groups = [np.unique(keys[examples], return_inverse=True) for keys in levels]

        chance = target.chance[targets, target.spellings.lengths[targets]] - np.float32(LOOK_ALIKE_LOG_ODDS)
        words, translations = Words(tallies, sources.lengths + 1), target.as_targets(targets)
        current = start = prior[base_rows[inside][examples]]
        keys: list[np.ndarray] = []
        tables: list[np.ndarray] = []
        for depth in CONTEXT_LEVELS_BY_ROUND:
            counts = np.zeros_like(start)
            count_edits(np.log(current), words, translations, chance, _grid(), counts)
            current, keys, tables = start, [], []
            for level_keys, members in groups[:depth]:
                order = np.argsort(members, kind="stable")
                firsts = np.searchsorted(members[order], np.arange(len(level_keys)))
                summed = np.add.reduceat(counts[order], firsts)
                table = _normalised(summed + PRIOR_WEIGHT * current[order[firsts]])
                current, seen = table[members], summed[:, MOVE_ON] >= 0.5
                keys.append(level_keys[seen])
                tables.append(table[seen])
        # Earlier rows win, so a letter falls back on its prior only if the dictionary never shows it.
        numbers = Table.numbering(np.concatenate([*keys, joint_key(letters.astype(np.uint64), 1)]))
        edits = np.concatenate([[_expected_edits("", target.alphabet)], *tables, prior])
        return cls(Table(numbers.keys, numbers.values + 1), np.log(edits))

    def score(
        self, words: Spellings, source: Morphology, target: Profile, candidates: np.ndarray
    ) -> np.ndarray:
        """(words, candidates, 3) log odds: of the whole words, of the source's stem, of their beginnings."""
        scores = np.empty((*candidates.shape, 3), np.float32)
        sources, stops = self.as_sources(words), _stops(words, source)
        score_spellings(
            self.edits, sources, stops, target.as_targets(), target.chance, candidates, _grid(), scores
        )
        return scores

    def search(self, words: Spellings, source: Morphology, target: Profile, k: int) -> np.ndarray:
        """The k target words that each word, or its stem, is likeliest to be a spelling of."""
        rows, stops = self.as_sources(words).letters, _stops(words, source)
        order = target.index.order
        targets = target.as_targets(order)
        priors = FREQUENCY_WEIGHT * target.frequencies[order] - target.chance[order, targets.lengths]
        by_length, found = np.argsort(words.lengths), np.empty((len(words), k), np.int64)

        def scan(part: slice) -> None:
            for first in range(part.start, part.stop):
                batch = np.resize(by_length[first * LANES : (first + 1) * LANES], LANES)
                positions = words.lengths[batch].max() + 1
                edits = aligned_zeros(OUTCOMES, positions * LANES, np.float32)
                edits[:] = self.edits[rows[batch, :positions]].T.reshape(OUTCOMES, -1)
                edits[:ADD] += edits[MOVE_ON]
                lowest = np.full((LANES, k), -np.inf, np.float32)
                best = Best(lowest, np.zeros((LANES, k), np.int32), lowest[:, :1].T.copy())
                grid = aligned_zeros(LONGEST + 2, positions * LANES, np.float32)
                batch_stops = stops[batch, :positions].T.copy()
                scan_spellings(edits, batch_stops, targets, target.overlaps, priors, grid, best)
                found[batch] = np.take_along_axis(best.targets, np.argsort(-best.scores, kind="stable"), 1)

        for_each_slice(scan, -(-len(words) // LANES), 8)
        return order[found]

    def as_sources(self, words: Spellings) -> Words:
        rows = np.zeros((len(words), LONGEST + 1), np.int64)
        for keys in _context_keys(words):
            rows = self.contexts.get(keys, rows)
        return Words(rows, words.lengths + 1)


def _grid() -> np.ndarray:
    return np.empty((LONGEST + 1, LONGEST + 1), np.float32)


def _framed(words: Spellings) -> np.ndarray:
    """Letters with the word's start before them, and room for each one's neighbours."""
    framed = np.pad(words.letters, ((0, 0), (2, 1))).astype(np.uint64)
    framed[:, 1] = EDGE
    return framed


def _context_keys(words: Spellings) -> list[np.ndarray]:
    """For each position: the letter alone, with the next one, and with both neighbours."""
    framed = _framed(words)
    alone = joint_key(framed[:, 1:-1], 1)
    with_next = joint_key(alone, framed[:, 2:])
    return [alone, with_next, joint_key(with_next, framed[:, :-2])]


def _stops(words: Spellings, morphology: Morphology) -> np.ndarray:
    """The cost of taking all that follows each position for an ending that has no counterpart."""
    kept, lengths = np.arange(LONGEST + 1), words.lengths[:, None]
    costs = morphology.removability(words.keys(words.rows, kept)) - ENDING_COST
    costs = np.where((kept >= SHORTEST_STEM) & (kept < lengths), costs, IMPOSSIBLE)
    return np.where(kept == lengths, 0, costs).astype(np.float32)


def _expected_edits(letter: str, alphabet: np.ndarray) -> np.ndarray:
    """What a letter is taken to do before any learning: write its romanisation."""
    roman = anyascii(letter).lower() if letter > " " else ""
    odds = np.zeros(OUTCOMES, np.float32)
    odds[:DROP], odds[ADD:MOVE_ON] = 1e-4, 1e-4
    odds[DROP], odds[MOVE_ON] = 0.08 if roman else 1, 1
    for code, target in enumerate(map(chr, alphabet)):
        target_roman, commonness = anyascii(target).lower(), 1 / (code + 5)
        alike = bool(roman) and target_roman[:1] == roman[0]
        odds[code] = 0.15 * commonness + (target == letter) + alike * (0.7 if target_roman == target else 0.2)
        odds[ADD + code] = 0.05 * commonness + 0.5 * (target in roman[1:])
    return _normalised(odds)


def _normalised(counts: np.ndarray) -> np.ndarray:
    choices = (counts[..., :ADD], counts[..., ADD:])
    return np.concatenate(
        [part / part.sum(axis=-1, keepdims=True) for part in choices], axis=-1
    ) + np.float32(1e-9)

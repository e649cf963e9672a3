"""Comparing spellings: shared prefixes, and edit distance with learned costs.

A source word is a row of context numbers, one per letter after one for the word's start. `edits[context]`
holds log probabilities: of writing each target letter for the source letter, of writing nothing (DROP),
of then adding each target letter (ADD + letter), and of adding no more (MOVE_ON).
"""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step
from korpu.kernels.simd import LANES, exceeding, load, maximum, splat, store
from korpu.kernels.topk import Best, replace_lowest

LETTERS = 63
DROP = LETTERS
ADD = LETTERS + 1
MOVE_ON = ADD + LETTERS
OUTCOMES = MOVE_ON + 1
IMPOSSIBLE = -1e4


class Words(NamedTuple):
    """Word w is `letters[w, :lengths[w]]`."""

    letters: np.ndarray
    lengths: np.ndarray


@kernel
def shared_prefixes(
    left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray, lengths: np.ndarray
) -> None:
    """The length of the common prefix of each pair of zero-padded rows."""
    for at in range(len(lengths)):
        first, second, length = left[left_rows[at]], right[right_rows[at]], 0
        while length < len(first) and first[length] == second[length] and first[length]:
            length += 1
        lengths[at] = length


@kernel
def hash_spans(
    letters: np.ndarray, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray
) -> None:
    """A 64-bit key for each `letters[row, start:end]`. An empty span's key is 0."""
    for at in range(len(keys)):
        key = np.uint64(0)
        for letter in letters[rows[at], max(starts[at], 0) : max(ends[at], 0)]:
            key = (key + np.uint64(letter)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[at] = key


@step
def fill_grid(edits: np.ndarray, contexts: np.ndarray, letters: np.ndarray, grid: np.ndarray) -> None:
    """`grid[i, j]` is the best log probability that i source letters give j target letters."""
    start = edits[contexts[0]]
    grid[0, 0] = start[MOVE_ON]
    for j in range(len(letters)):
        grid[0, j + 1] = grid[0, j] + start[ADD + letters[j]]
    for i in range(1, len(contexts)):
        costs = edits[contexts[i]]
        grid[i, 0] = grid[i - 1, 0] + costs[DROP] + costs[MOVE_ON]
        for j in range(len(letters)):
            advanced = max(grid[i - 1, j] + costs[letters[j]], grid[i - 1, j + 1] + costs[DROP])
            grid[i, j + 1] = max(advanced + costs[MOVE_ON], grid[i, j] + costs[ADD + letters[j]])


@kernel
def count_edits(
    edits: np.ndarray,
    sources: Words,
    targets: Words,
    chance: np.ndarray,
    grid: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Count the edits on each pair's best path, weighted by the odds that they explain the pair.

    `chance` is the log probability of the target otherwise. `counts` is laid out as `edits` is.
    """
    for pair in range(len(chance)):
        i, j = sources.lengths[pair] - 1, targets.lengths[pair]
        contexts, letters = sources.letters[pair, : i + 1], targets.letters[pair, :j]
        fill_grid(edits, contexts, letters, grid)
        weight = 1 / (1 + np.exp(chance[pair] - grid[i, j]))
        while i >= 0:
            costs, tally = edits[contexts[i]], counts[contexts[i]]
            while j and (i == 0 or grid[i, j - 1] + costs[ADD + letters[j - 1]] >= grid[i, j] - 1e-4):
                j -= 1
                tally[ADD + letters[j]] += weight
            tally[MOVE_ON] += weight
            if i and j and grid[i - 1, j - 1] + costs[letters[j - 1]] >= grid[i - 1, j] + costs[DROP]:
                j -= 1
                tally[letters[j]] += weight
            elif i:
                tally[DROP] += weight
            i -= 1


@kernel
def score_spellings(
    edits: np.ndarray,
    sources: Words,
    stops: np.ndarray,
    targets: Words,
    chance: np.ndarray,
    candidates: np.ndarray,
    grid: np.ndarray,
    scores: np.ndarray,
) -> None:
    """For each source and its candidates: the log odds of the whole words, of the source's stem, and of
    the best-matching beginnings. `stops[source, i]` is the cost of ignoring all after i letters, and
    `chance[word, j]` the log probability of a target's first j letters.
    """
    for source in range(len(candidates)):
        last = sources.lengths[source] - 1
        for place in range(candidates.shape[1]):
            word = candidates[source, place]
            end = targets.lengths[word]
            fill_grid(edits, sources.letters[source, : last + 1], targets.letters[word, :end], grid)
            stem = beginning = np.float32(IMPOSSIBLE)
            for i in range(last + 1):
                stem = max(stem, grid[i, end] + stops[source, i])
                for j in range(end + 1):
                    beginning = max(beginning, grid[i, j] - chance[word, j])
            scores[source, place, 0] = grid[last, end] - chance[word, end]
            scores[source, place, 1] = stem - chance[word, end]
            scores[source, place, 2] = beginning


@kernel
def scan_spellings(
    edits: np.ndarray,
    stops: np.ndarray,
    targets: Words,
    shared: np.ndarray,
    priors: np.ndarray,
    grid: np.ndarray,
    best: Best,
) -> None:
    """The best stem scores over all targets, for sixteen sources at once, one to a lane.

    Here `edits[outcome]` holds each position's lanes in turn, and writing or dropping includes moving on.
    Targets come in alphabetical order, so each keeps the grid's first `shared` columns from the one before.
    """
    positions = len(stops)
    score = load(edits, MOVE_ON, 0)
    store(grid, 0, 0, score)
    for i in range(1, positions):
        score += load(edits, DROP, i * LANES)
        store(grid, 0, i * LANES, score)
    for word in range(len(priors)):
        end = targets.lengths[word]
        for j in range(shared[word], end):
            write, add = targets.letters[word, j], ADD + targets.letters[word, j]
            before = load(grid, j, 0)
            score = before + load(edits, add, 0)
            store(grid, j + 1, 0, score)
            for i in range(LANES, positions * LANES, LANES):
                left = load(grid, j, i)
                wrote = maximum(before + load(edits, write, i), left + load(edits, add, i))
                score, before = maximum(wrote, score + load(edits, DROP, i)), left
                store(grid, j + 1, i, score)
        score = splat(IMPOSSIBLE)
        for i in range(positions):
            score = maximum(score, load(grid, end, i * LANES) + load(stops, i, 0))
        score += priors[word]
        if exceeding(score, load(best.floors, 0, 0)):
            store(grid, len(grid) - 1, 0, score)
            for lane in range(LANES):
                if grid[len(grid) - 1, lane] > best.floors[0, lane]:
                    replace_lowest(best.scores[lane], best.targets[lane], grid[len(grid) - 1, lane], word)
                    best.floors[0, lane] = best.scores[lane, 0]

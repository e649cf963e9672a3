"""What training draws at random: which tokens are kept, and the negative words."""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step

LONGEST_PIECE = 128
"""Kept tokens that share one set of local vectors. Longer sentences are cut."""


class Text(NamedTuple):
    """One language's corpus. Its word w is word `first_word + w` of the model, if `w < len(keep)`."""

    tokens: np.ndarray
    offsets: np.ndarray
    keep: np.ndarray
    first_word: int


class Aliases(NamedTuple):
    """Walker's table: a word drawn uniformly yields to its alias unless a coin falls under its share."""

    shares: np.ndarray
    aliases: np.ndarray


@step
def uniform(state: np.ndarray) -> float:
    """SplitMix64, as a number in [0, 1)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel
def subsample(
    first: Text, second: Text, sentences: np.ndarray, state: np.ndarray, kept: np.ndarray, bounds: np.ndarray
) -> int:
    """Copy the surviving tokens of `sentences`, numbered through both texts, and return the count of pieces.

    Piece p is `kept[bounds[p]:bounds[p + 1]]`. A lone token has no context and is dropped.
    """
    pieces = count = bounds[0] = 0
    first_sentences = len(first.offsets) - 1
    for number in sentences:
        text, sentence = (first, number) if number < first_sentences else (second, number - first_sentences)
        for at in range(text.offsets[sentence], text.offsets[sentence + 1]):
            word = text.tokens[at]
            if word < len(text.keep):
                kept[count] = text.first_word + word
                count += uniform(state) < text.keep[word]
            if count - bounds[pieces] == LONGEST_PIECE:
                pieces += 1
                bounds[pieces] = count
        if count - bounds[pieces] > 1:
            pieces += 1
            bounds[pieces] = count
        count = bounds[pieces]
    return pieces


@kernel
def fill_aliases(table: Aliases, queue: np.ndarray) -> None:
    """Finish a table whose shares hold each word's probability times the number of words."""
    shares, size = table.shares, len(table.shares)
    poor, rich = 0, size  # queue[:poor] have less than a full share, queue[rich:] the rest
    for word in range(size):
        table.aliases[word] = word
        if shares[word] < 1:
            queue[poor] = word
            poor += 1
        else:
            rich -= 1
            queue[rich] = word
    while poor > 0 and rich < size:
        taker, giver = queue[poor - 1], queue[rich]
        table.aliases[taker] = giver
        shares[giver] -= 1 - shares[taker]
        if shares[giver] < 1:
            queue[poor - 1] = giver
            rich += 1
        else:
            poor -= 1


@kernel
def draw_words(table: Aliases, state: np.ndarray, words: np.ndarray) -> None:
    for at in range(len(words)):
        point = uniform(state) * len(table.shares)
        word = int(point)
        words[at] = word if point - word < table.shares[word] else table.aliases[word]

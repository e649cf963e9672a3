"""UTF-8 bytes to numbered runs of letters, and those to sentences of word ids."""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step

# Classes of characters. The first three start a run, and the first four continue one.
LOWER, UPPER, CASELESS, TRAILING, OTHER, SPACE, DIGIT, PERIOD, STOP, NEWLINE = range(10)
# What has been seen since the last run.
_NOTHING, _PERIOD, _PERIOD_AND_SPACE, _END = range(4)
_LINE_FEED = 10


class Alphabet(NamedTuple):
    classes: np.ndarray
    """uint8, the class of each code point."""
    abbreviations: np.ndarray
    """int64: runs of up to seven bytes, read as big-endian numbers."""


class Runs(NamedTuple):
    """Run i is `text[starts[i]:stops[i]]`; `opens[i]` is 1 where it begins a sentence."""

    starts: np.ndarray
    stops: np.ndarray
    opens: np.ndarray


@step
def character_at(text: np.ndarray, at: int) -> tuple[int, int]:
    """The code point at `at` in valid UTF-8, and the place after it."""
    lead = int(np.int64(text[at]))
    if lead < 0x80:
        return lead, at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for offset in range(1, size):
        point = point << 6 | text[at + offset] & 0x3F
    return point, at + size


@step
def abbreviated(text: np.ndarray, start: int, stop: int, alphabet: Alphabet) -> bool:
    point, after = character_at(text, start)
    if after == stop and alphabet.classes[point] == UPPER:
        return True
    if stop - start > 7:
        return False
    packed = 0
    for at in range(start, stop):
        packed = packed << 8 | text[at]
    found = False
    for abbreviation in alphabet.abbreviations:
        found |= abbreviation == packed
    return found


@kernel
def find_runs(text: np.ndarray, alphabet: Alphabet, runs: Runs) -> int:
    """Fill `runs` from valid UTF-8 and return their number, which is at most half the bytes, rounded up."""
    count, at, start, stop, seen = 0, 0, 0, -1, _END
    while at < len(text):
        point, after = character_at(text, at)
        kind = alphabet.classes[point]
        if kind <= CASELESS:
            start, stop = at, after
            while stop < len(text):
                point, after = character_at(text, stop)
                if alphabet.classes[point] > TRAILING:
                    break
                stop = after
            runs.starts[count], runs.stops[count] = start, stop
            runs.opens[count] = seen == _END or (seen == _PERIOD_AND_SPACE and kind != LOWER)
            count, after, seen = count + 1, stop, _NOTHING
        elif kind >= STOP:
            seen = _END
        elif seen == _PERIOD and kind in (SPACE, DIGIT):
            seen = _PERIOD_AND_SPACE if kind == SPACE else _NOTHING
        elif seen == _NOTHING and kind == PERIOD:
            seen = _NOTHING if at == stop and abbreviated(text, start, stop, alphabet) else _PERIOD
        at = after
    return count


@step
def is_listed_at(listing: np.ndarray, place: int, text: np.ndarray, start: int, stop: int) -> bool:
    for at in range(start, stop):
        if listing[place] != text[at]:
            return False
        place += 1
    return listing[place] == _LINE_FEED


@kernel
def number_runs(text: np.ndarray, runs: Runs, slots: np.ndarray, ids: np.ndarray, listing: np.ndarray) -> int:
    """Number the runs by first occurrence, write each distinct one as a line of `listing`, return its size.

    `slots` is a zeroed int32 hash table of (id + 1, place in the listing); its length is a power of two.
    Returns -1 if the table gets more than half full.
    """
    mask, distinct, size = len(slots) - 1, 0, 0
    for run in range(len(ids)):
        start, stop = runs.starts[run], runs.stops[run]
        value = np.uint64(0)
        for at in range(start, stop):
            value = (value ^ np.uint64(text[at])) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(value >> np.uint64(36)) & mask
        while slots[slot, 0] and not is_listed_at(listing, slots[slot, 1], text, start, stop):
            slot = (slot + 1) & mask
        if not slots[slot, 0]:
            distinct += 1
            if 2 * distinct > len(slots):
                return -1
            slots[slot, 0], slots[slot, 1] = distinct, size
            for at in range(start, stop):
                listing[size] = text[at]
                size += 1
            listing[size] = _LINE_FEED
            size += 1
        ids[run] = slots[slot, 0] - 1
    return size


@kernel
def spell_sentences(
    ids: np.ndarray,
    opens: np.ndarray,
    spans: np.ndarray,
    words: np.ndarray,
    longest: int,
    tokens: np.ndarray,
    lengths: np.ndarray,
) -> tuple[int, int]:
    """Replace each run r by `words[spans[r, 0]:spans[r, 1]]`; return the numbers of tokens and sentences.

    No sentence is empty, and one that reaches `longest` tokens is cut there.
    """
    count, sentences, room = 0, 0, 0
    for run in range(len(ids)):
        if opens[run]:
            room = 0
        for at in range(spans[ids[run], 0], spans[ids[run], 1]):
            if room == 0:
                sentences, room = sentences + 1, longest
            room -= 1
            tokens[count], lengths[sentences - 1] = words[at], longest - room
            count += 1
    return count, sentences

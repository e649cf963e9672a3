"""UTF-8 bytes to numbered runs of letters, and those to sentences of word ids."""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step
from korpu.kernels.simd import prefetch

# Classes of characters. The first three start a run, and the first four continue one.
LOWER, UPPER, CASELESS, TRAILING, OTHER, SPACE, DIGIT, PERIOD, STOP, NEWLINE = range(10)
# What has been seen since the last run.
_NOTHING, _PERIOD, _PERIOD_AND_SPACE, _END = range(4)
LINE_FEED = 10
_LOOKAHEAD = 12
_PLACE_BITS = 34
_PLACE_MASK = (1 << _PLACE_BITS) - 1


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


class Table(NamedTuple):
    """A hash table of distinct runs."""

    slots: np.ndarray
    """int64, a power of two of them: 0, or a run's number plus one above its place in the listing."""
    listing: np.ndarray
    """uint8: the runs in order, one on each line."""
    used: np.ndarray
    """int64: the number of runs and the size of the listing."""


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
    return listing[place] == LINE_FEED


@step
def hash_of(text: np.ndarray, start: int, stop: int) -> np.int64:
    value = np.uint64(0)
    for at in range(start, stop):
        value = (value ^ np.uint64(text[at])) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(value >> np.uint64(33))


@kernel
def number_runs(
    text: np.ndarray, starts: np.ndarray, stops: np.ndarray, table: Table, ids: np.ndarray
) -> int:
    """Number runs by first occurrence, listing the new ones, until the table is half full.

    Returns how many were numbered. The listing must have room for all of them.
    """
    slots, listing = table.slots, table.listing
    mask, distinct, size, run = len(slots) - 1, table.used[0], table.used[1], 0
    hashed = 0
    while run < len(ids) and 2 * distinct < len(slots):
        # A large table misses the cache twice for each run, so both reads are requested ahead of time.
        while hashed < min(run + 2 * _LOOKAHEAD, len(ids)):
            ids[hashed] = hash_of(text, starts[hashed], stops[hashed]) & mask
            prefetch(slots[None], 0, ids[hashed])
            hashed += 1
        prefetch(listing[None], 0, slots[ids[min(run + _LOOKAHEAD, hashed - 1)]] & _PLACE_MASK)
        start, stop, slot = starts[run], stops[run], np.int64(ids[run])
        while slots[slot] and not is_listed_at(listing, slots[slot] & _PLACE_MASK, text, start, stop):
            slot = (slot + 1) & mask
        if not slots[slot]:
            distinct += 1
            slots[slot] = distinct << _PLACE_BITS | size
            for at in range(start, stop):
                listing[size] = text[at]
                size += 1
            listing[size] = LINE_FEED
            size += 1
        ids[run] = (slots[slot] >> _PLACE_BITS) - 1
        run += 1
    table.used[0], table.used[1] = distinct, size
    return run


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

"""fastText's character n-grams and their hash, bit for bit."""

import numpy as np

from korpu.kernels.compiler import kernel, step

FNV_START = 2166136261
FNV_PRIME = 16777619


@step
def continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@kernel
def ngram_hashes(
    text: np.ndarray, bounds: np.ndarray, minn: int, maxn: int, hashes: np.ndarray, offsets: np.ndarray
) -> None:
    """Hash the n-grams of each bracketed UTF-8 word `text[bounds[w]:bounds[w + 1]]`.

    Word w's hashes go to `hashes[offsets[w]:offsets[w + 1]]`, ordered by start, then length.
    """
    count = 0
    offsets[0] = 0
    for word in range(len(bounds) - 1):
        first, end = bounds[word], bounds[word + 1]
        for start in range(first, end):
            if continues_character(text[start]):
                continue
            value, length = FNV_START, 0
            for at in range(start, end):
                # fastText sign-extends each byte; its published models depend on that.
                value = ((value ^ int(np.int8(text[at]))) * FNV_PRIME) & 0xFFFFFFFF
                if at + 1 < end and continues_character(text[at + 1]):
                    continue
                length += 1
                if length > maxn:
                    break
                lone_bracket = length == 1 and (start == first or at + 1 == end)
                if length >= minn and not lone_bracket:
                    hashes[count] = value
                    count += 1
        offsets[word + 1] = count

"""Where the words and sentences of a clean text lie."""

import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import regex

from korpu.kernels import words as kernels
from korpu.kernels.words import Alphabet, Runs
from korpu.text.languages import Orthography
from korpu.text.normaliser import INVISIBLE, JOINERS, Normaliser

BLOCK_BYTES = 4 << 20
# Later planes hold only ideographs, tags and private characters, which the normaliser sorts out.
_CLASSIFIED = 0x20000
_CLASSES = (
    (kernels.STOP, r"\p{Sentence_Terminal}"),
    (kernels.PERIOD, r"[.…]"),
    (kernels.DIGIT, r"\d"),
    (kernels.SPACE, r"\s"),
    (kernels.NEWLINE, r"\n"),
    (kernels.TRAILING, r"\p{M}"),
    (kernels.CASELESS, r"\p{L}"),
    (kernels.LOWER, r"\p{Ll}(?<!\p{Georgian})"),  # Georgian sentences begin with no capital.
    (kernels.UPPER, r"[\p{Lu}\p{Lt}]"),
)
# Punctuation that NFC turns into other punctuation.
_TWINS = "\u037e\u0387\u1fee\u1fef\u1ffd\u2329\u232a"


def _spellings(characters: str) -> list[int]:
    """The code points that can turn into `characters` when text is normalised."""
    twins = "".join(twin for twin in _TWINS if unicodedata.normalize("NFC", twin) in characters)
    forms = characters + characters.upper() + unicodedata.normalize("NFD", characters) + twins
    return list(map(ord, forms))


def alphabet_of(orthography: Orthography) -> Alphabet:
    """Classes such that no word crosses the edge of a run. The normaliser finds the words inside one."""
    classes = np.full(sys.maxunicode + 1, kernels.CASELESS, np.uint8)
    classes[:_CLASSIFIED] = kernels.OTHER
    characters = np.arange(_CLASSIFIED, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for kind, pattern in _CLASSES:
        for found in regex.finditer(f"(?:{pattern})+", characters):
            classes[found.start() : found.end()] = kind
    classes[_spellings(orthography.sentence_ends)] = kernels.STOP

    normaliser = Normaliser(orthography)
    starting, trailing = orthography.word_characters, orthography.inner_characters + JOINERS + INVISIBLE
    for old, new in orthography.replacements.items():
        if len(old) > 1 or normaliser.split(new + "a") != ["a"] or normaliser.split(new):
            starting += old
        else:
            trailing += old
    for kind, points in ((kernels.TRAILING, _spellings(trailing)), (kernels.CASELESS, _spellings(starting))):
        classes[points] = np.minimum(classes[points], kind)
    short = [word.rstrip(".").encode() for word in orthography.abbreviations.split()]
    return Alphabet(classes, np.array([int.from_bytes(word) for word in short if len(word) < 8], np.int64))


def read_blocks(path: Path) -> Iterator[bytes]:
    """Pieces of a clean text that end with a line or, inside a very long line, with a word."""
    with path.open("rb") as file:
        while len(block := file.read(BLOCK_BYTES)) == BLOCK_BYTES:
            end = (
                block.rfind(b"\n") + 1 or block.rfind(b" ") + 1 or len(block.decode(errors="ignore").encode())
            )
            file.seek(end - len(block), 1)
            yield block[:end]
        yield block


def find_runs(block: bytes, alphabet: Alphabet) -> tuple[np.ndarray, Runs]:
    """The block as an array, and its runs of letters."""
    # The padding keeps the kernel inside the array even if the file was cut within a character.
    text = np.frombuffer(bytearray(block + b"\n\n\n"), np.uint8)
    most = len(text) // 2 + 1
    runs = Runs(np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.uint8))
    count = kernels.find_runs(text, alphabet, runs)
    return text, Runs(*(column[:count] for column in runs))


def read_sentences(path: Path, orthography: Orthography) -> Iterator[str]:
    """The sentences of a clean text.txt as they were written, with their capitals and punctuation."""
    alphabet = alphabet_of(orthography)
    for block in read_blocks(path):
        _, runs = find_runs(block, alphabet)
        if not (openers := np.flatnonzero(runs.opens)).size:
            continue
        gaps = zip(runs.stops[openers[1:] - 1].tolist(), runs.starts[openers[1:]].tolist(), strict=True)
        start = block.rfind(b"\n", 0, runs.starts[0]) + 1
        for after, before in gaps:
            gap = block[after:before]
            if b"\n" in gap:
                stop, following = after + gap.find(b"\n"), after + gap.rfind(b"\n")
            else:
                stop = following = after + _end_within(gap.decode(), alphabet)
            yield block[start:stop].decode().strip()
            start = following
        yield block[start:].decode().strip().partition("\n")[0]


def _end_within(gap: str, alphabet: Alphabet) -> int:
    """Bytes of `gap` up to the first space after its closing punctuation, or all of it."""
    closed = False
    for at, character in enumerate(gap):
        if closed and character.isspace():
            return len(gap[:at].encode())
        closed |= alphabet.classes[ord(character)] in (kernels.PERIOD, kernels.STOP)
    return len(gap.encode())

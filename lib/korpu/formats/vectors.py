"""Other programs' vector files: .vec, word2vec binary and fastText .bin, told apart by content."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from korpu.errors import KorpuError
from korpu.formats import fasttext, word2vec
from korpu.formats.stream import BLOCK_BYTES, open_stream
from korpu.formats.vector_rows import KeptWords
from korpu.storage import replacing
from korpu.text.normaliser import Normaliser
from korpu.threads import parallel_map
from korpu.training.embedding import Embedding

# An archive that holds both gives its .bin, which also serves unknown words.
_ARCHIVE_MEMBERS = (".bin", ".vec", ".txt")
_WORD_BREAK = re.compile(rb"[\s\0]")


def check_vectors(path: Path) -> int:
    """Check the start of the file only, and return its number of dimensions."""
    with open_stream(path, _ARCHIVE_MEMBERS) as stream:
        if fasttext.is_model(stream):
            return fasttext.read_header(stream).dim
        return word2vec.read_layout(stream).dim


def read_vectors(path: Path, normaliser: Normaliser, limit: int | None) -> Embedding:
    """The file's first `limit` distinct normalised words. Of two that normalise alike, the first wins."""
    kept = KeptWords(normaliser, limit)
    with open_stream(path, _ARCHIVE_MEMBERS) as stream:
        if fasttext.is_model(stream):
            return fasttext.read_fasttext(stream, kept)
        return word2vec.read_word2vec(stream, kept)


def write_vectors(path: Path, words: Sequence[str], vectors: np.ndarray, binary: bool = False) -> None:
    """Write .vec text or word2vec binary, a block at a time, so `vectors` may be memory-mapped."""
    if len(words) != len(vectors):
        raise ValueError(f"{len(words)} words for {len(vectors)} vectors")
    dim = vectors.shape[1]
    step = BLOCK_BYTES // (4 * dim) + 1

    def encode(start: int) -> bytes | memoryview:
        # Every reader ends a word at a space.
        spellings = [_WORD_BREAK.sub(b"_", word.encode()) for word in words[start : start + step]]
        block = np.array(vectors[start : start + step], np.float32, order="C")
        if not np.isfinite(block).all():
            raise KorpuError(f"cannot write {path}: a vector holds NaN or infinity; train the model again")
        return (word2vec.binary_rows if binary else word2vec.text_rows)(spellings, block)

    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(f"{len(words)} {dim}\n".encode())
        file.writelines(parallel_map(encode, range(0, len(words), step)))

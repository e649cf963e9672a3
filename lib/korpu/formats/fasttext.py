"""fastText's .bin model: its words' vectors, and the n-gram buckets that serve any other word."""

import struct
from typing import NamedTuple

import numpy as np

from korpu.errors import KorpuError
from korpu.formats.stream import BLOCK_BYTES, Stream, corrupt
from korpu.formats.vector_rows import MAX_DIMENSIONS, MAX_WORD_BYTES, KeptWords, check_dimensions, float_rows
from korpu.training.embedding import Embedding, Ngrams
from korpu.training.subwords import hash_ngrams

MAGIC = struct.pack("<i", 793712314)
VERSIONS = (11, 12)
LONGEST_NGRAM = 32
SUPERVISED = 3
END_OF_SENTENCE = "</s>"
UNVERSIONED = 0
"""Models from before May 2017 have no magic number, and nothing about quantising."""
_SETTINGS = struct.Struct("<i 24x iiii 12x iii 8x")
_ENTRY = struct.Struct("<qx")
_MATRIX = struct.Struct("<qq")


class Header(NamedTuple):
    version: int
    dim: int
    model: int
    buckets: int
    minn: int
    maxn: int
    entries: int
    words: int
    labels: int


def is_model(stream: Stream) -> bool:
    head = stream.peek(_SETTINGS.size)
    if len(head) < _SETTINGS.size or head.startswith(MAGIC):
        return head.startswith(MAGIC)
    header = Header(UNVERSIONED, *_SETTINGS.unpack(head))
    return 1 <= header.dim <= MAX_DIMENSIONS and 1 <= header.model <= SUPERVISED


def read_header(stream: Stream) -> Header:
    version = UNVERSIONED
    if stream.peek(len(MAGIC)) == MAGIC:
        (version,) = struct.unpack("<4xi", stream.exactly(8, "the header"))
        if version not in VERSIONS:
            raise KorpuError(
                f"{stream.path} is a fastText model of version {version}, and korpu reads up to "
                f"{VERSIONS[-1]}; use its .vec file"
            )
    header = Header(version, *_SETTINGS.unpack(stream.exactly(_SETTINGS.size, "the header")))
    check_dimensions(stream.path, header.dim)
    sizes = (header.buckets, header.minn, header.maxn, header.words, header.labels)
    if min(sizes) < 0 or header.words + header.labels != header.entries or header.maxn > LONGEST_NGRAM:
        raise corrupt(stream.path, "its header is impossible")
    if version and struct.unpack("<q", stream.exactly(8, "the header"))[0] > 0:
        raise _quantised(stream)
    # As in fastText itself: classifiers before version 12 state n-gram lengths that they never used.
    return header._replace(maxn=0) if version < 12 and header.model == SUPERVISED else header


def read_fasttext(stream: Stream, kept: KeptWords) -> Embedding:
    header = read_header(stream)
    spellings, counts = [], []
    for _ in range(header.entries):
        spellings.append(stream.until(b"\0", MAX_WORD_BYTES, "a word"))
        counts.append(_ENTRY.unpack(stream.exactly(_ENTRY.size, "the word list"))[0])
    rows = np.array(kept.offer(spellings[: header.words]), np.int64)
    descending = np.minimum.accumulate(np.maximum(np.array(counts, np.int64)[rows], 1))
    vocabulary = kept.vocabulary(stream.path, descending)

    if _matrix_rows(stream, header) != header.words + header.buckets:
        raise corrupt(stream.path, "its matrix does not fit its word list")
    vectors = _read_rows(stream, int(rows[-1]) + 1, header.dim)[rows]
    _skip_rows(stream, header.words - int(rows[-1]) - 1, header.dim)
    buckets = _read_rows(stream, header.buckets, header.dim)
    _skip_rows(stream, _matrix_rows(stream, header), header.dim)
    if not header.buckets or header.maxn < max(header.minn, 1):
        return Embedding(vocabulary, vectors)
    numbers = np.arange(header.buckets, dtype=np.int32)
    ngrams = Ngrams(
        numbers.astype(np.uint32), numbers, buckets, header.minn, header.maxn, buckets=header.buckets
    )
    _average_in(ngrams, [spellings[row].decode() for row in rows], vectors)
    return Embedding(vocabulary, float_rows(vectors.data.cast("B"), header.dim, stream.path), ngrams)


def _quantised(stream: Stream) -> KorpuError:
    return KorpuError(
        f"{stream.path} is a quantised fastText model; use the .bin or .vec file that it came from"
    )


def _matrix_rows(stream: Stream, header: Header) -> int:
    if header.version and stream.exactly(1, "a matrix") != b"\0":
        raise _quantised(stream)
    rows, columns = _MATRIX.unpack(stream.exactly(_MATRIX.size, "a matrix"))
    if rows < 0 or columns != header.dim:
        raise corrupt(stream.path, "a matrix does not fit its header")
    return rows


def _read_rows(stream: Stream, rows: int, dim: int) -> np.ndarray:
    data = bytearray()
    for block in stream.blocks(4 * rows * dim, "a matrix"):
        data += block
    return float_rows(data, dim, stream.path)


def _skip_rows(stream: Stream, rows: int, dim: int) -> None:
    for _ in stream.blocks(4 * rows * dim, "a matrix"):
        pass


def _average_in(ngrams: Ngrams, spellings: list[str], vectors: np.ndarray) -> None:
    """A word is the mean of its own row and of the n-grams of its spelling in the file."""
    step = BLOCK_BYTES // vectors.shape[1]
    for start in range(0, len(spellings), step):
        words, own = spellings[start : start + step], vectors[start : start + step]
        counts = np.diff(hash_ngrams(words, ngrams.minn, ngrams.maxn)[1])
        counts[[word == END_OF_SENTENCE for word in words]] = 0
        # Overflow is caught by the caller's test for infinity.
        with np.errstate(over="ignore", invalid="ignore"):
            own[:] = (own + ngrams.compose(words) * counts[:, None]) / (counts[:, None] + 1)

"""The two formats that word2vec began: .vec text, with or without its header line, and binary."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from korpu.errors import KorpuError
from korpu.formats.stream import BLOCK_BYTES, Stream, corrupt
from korpu.formats.vector_rows import MAX_WORD_BYTES, KeptWords, check_dimensions, float_rows
from korpu.kernels.numbers import LONGEST_NUMBER, parse_rows, print_rows
from korpu.threads import parallel_map
from korpu.training.embedding import Embedding

MAX_LINE_BYTES = 1 << 20
_HEADER = re.compile(rb"[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
_NUMBER = re.compile(rb"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf|infinity)", re.IGNORECASE)
_NOT_TEXT = re.compile(rb"[^\t\r\n -~]")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")


class Layout(NamedTuple):
    rows: int | None
    """As the header line states, if there is one."""
    dim: int
    binary: bool


class Batch(NamedTuple):
    spellings: list[bytes]
    vectors: np.ndarray
    lines: int
    """Lines read, blank ones included."""
    fault: str = ""
    """What is wrong with the line after those."""


def read_layout(stream: Stream) -> Layout:
    """Pass over the header line, if any, and tell text from binary by the first row."""
    head = stream.peek(MAX_LINE_BYTES)
    if not (header := _HEADER.match(head)):
        numbers = head.partition(b"\n")[0].split()[1:]
        if not numbers or not all(map(_NUMBER.fullmatch, numbers)):
            raise KorpuError(
                f"{stream.path} does not begin as word vectors do; name a .vec file, "
                "a word2vec binary file or a fastText .bin model"
            )
        check_dimensions(stream.path, len(numbers))
        return Layout(None, len(numbers), False)
    rows, dim = map(int, header.groups())
    check_dimensions(stream.path, dim)
    rest = head[len(stream.read(header.end())) :]
    numbers = rest.partition(b"\n")[0].split()[1:]
    if len(numbers) == dim and all(map(_NUMBER.fullmatch, numbers)):
        return Layout(rows, dim, False)
    vector = rest.partition(b" ")[2][: 4 * dim]
    return Layout(
        rows, dim, bool(_CONTROL.search(rest[:4096]) or _NOT_TEXT.search(vector.partition(b"\n")[0]))
    )


def read_word2vec(stream: Stream, kept: KeptWords) -> Embedding:
    layout = read_layout(stream)
    data, rows = bytearray(), 0
    line = 1 if layout.rows is None else 2
    for batch in _binary_batches(stream, layout) if layout.binary else _text_batches(stream, layout.dim):
        data += batch.vectors[kept.offer(batch.spellings)].tobytes()
        rows, line = rows + len(batch.spellings), line + batch.lines
        if kept.full:
            break
        if batch.fault:
            raise corrupt(stream.path, f"line {line:,} {batch.fault}")
    if layout.rows is not None and rows != layout.rows and not kept.full:
        raise KorpuError(
            f"{stream.path} holds {rows:,} vectors, but its first line says {layout.rows:,}; "
            "download it again if it is truncated, or correct that line"
        )
    return Embedding(kept.vocabulary(stream.path), np.frombuffer(data, np.float32).reshape(-1, layout.dim))


def _binary_batches(stream: Stream, layout: Layout) -> Iterator[Batch]:
    rows, step = layout.rows or 0, BLOCK_BYTES // (4 * layout.dim)
    for start in range(0, rows, step):
        spellings, data = [], bytearray()
        for _ in range(min(step, rows - start)):
            spellings.append(stream.until(b" ", MAX_WORD_BYTES, "a word").lstrip(b"\n"))
            data += stream.exactly(4 * layout.dim, "a vector")
        yield Batch(spellings, float_rows(data, layout.dim, stream.path), len(spellings))
    if stream.peek(16).strip():
        raise corrupt(stream.path, f"it goes on after its {rows:,} vectors")


def _text_batches(stream: Stream, dim: int) -> Iterator[Batch]:
    return parallel_map(lambda block: parse_block(block, dim), stream.line_blocks(MAX_LINE_BYTES))


def parse_block(block: bytes, dim: int) -> Batch:
    """The rows of whole lines, up to the first faulty one."""
    text = np.frombuffer(block, np.uint8)
    # A number and its space take two bytes at least. Only the rows that are written take memory.
    capacity = len(block) // (2 * dim) + 1
    vectors, spans = np.empty((capacity, dim), np.float32), np.empty((capacity, 2), np.int64)
    rows = blank = at = 0
    fault = ""
    while not fault:
        parsed, at = parse_rows(text, at, vectors[rows:], spans[rows:])
        rows += parsed
        if at == len(block):
            break
        end = block.index(b"\n", at)
        if not (fields := block[at:end].split()):
            blank += 1
        elif not (fault := _fault(fields, dim)):
            # GloVe has a few words with spaces in them, which no token can match.
            spans[rows] = 0
            rows += 1
        at = end + 1
    return Batch(
        [block[start:stop] for start, stop in spans[:rows].tolist()], vectors[:rows], rows + blank, fault
    )


def _fault(fields: list[bytes], dim: int) -> str:
    numeric = [bool(_NUMBER.fullmatch(field)) for field in fields]
    if len(fields) > dim + 1 and all(numeric[-dim:]) and not numeric[-dim - 1]:
        return ""
    if len(fields) != dim + 1:
        return f"has {len(fields) - 1:,} numbers, not {dim:,}"
    return "holds NaN or infinity" if all(numeric[1:]) else "holds something other than numbers"


def text_rows(spellings: Sequence[bytes], vectors: np.ndarray) -> memoryview:
    bounds = np.cumsum([0, *map(len, spellings)], dtype=np.int64)
    text = np.empty(bounds[-1] + len(spellings) + vectors.size * LONGEST_NUMBER, np.uint8)
    return text[: print_rows(np.frombuffer(b"".join(spellings), np.uint8), bounds, vectors, text)].data


def binary_rows(spellings: Sequence[bytes], vectors: np.ndarray) -> bytes:
    rows = zip(spellings, vectors.astype("<f4", copy=False), strict=True)
    return b"".join(b"%b %b\n" % (spelling, vector.tobytes()) for spelling, vector in rows)

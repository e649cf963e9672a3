"""A corpus file's bytes and text, whatever its compression."""

import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from korpu.errors import KorpuError
from korpu.progress import Progress
from korpu.text.bzip2 import unpack_bzip2

_CHUNK_BYTES = 1 << 20


def _unpacked(file: io.BufferedReader) -> Iterator[bytes]:
    head = file.peek(10)
    stream: BinaryIO | io.BufferedIOBase = file
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return unpack_bzip2(file)
    if head.startswith(b"\x1f\x8b"):
        stream = gzip.GzipFile(fileobj=file)
    elif head.startswith(b"\xfd7zXZ\0"):
        stream = lzma.LZMAFile(file)
    return iter(partial(stream.read, _CHUNK_BYTES), b"")


def read_chunks(path: Path, may_stop_early: bool, progress: Progress) -> Iterator[bytes]:
    with path.open("rb") as file:
        done = 0
        try:
            for chunk in _unpacked(file):
                progress.advance(file.tell() - done)
                done = file.tell()
                yield chunk
        except EOFError as error:
            if not may_stop_early:
                raise KorpuError(f"{path} is truncated; download or copy it again") from error
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise KorpuError(f"{path} is damaged ({error}); download or copy it again") from error


def decode(chunks: Iterable[bytes], path: Path) -> Iterator[str]:
    """UTF-8 chunks as text whose lines end in LF."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True)
    line = 1
    try:
        for chunk in chunks:
            if b"\0" in chunk:
                raise KorpuError(f"{path} is not UTF-8 text; unpack it, or save it as plain text in UTF-8")
            yield (text := decoder.decode(chunk))
            line += text.count("\n")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise KorpuError(
            f"{path}, line {line}: this is not UTF-8; save the file as plain text in UTF-8"
        ) from error

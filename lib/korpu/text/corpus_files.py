"""A corpus file's content, whatever its compression."""

import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from korpu.errors import KorpuError
from korpu.progress import Progress
from korpu.text.bzip2 import unpack_bzip2

MAX_DOCUMENT_BYTES = 32 << 20
"""For a dump's page or a line of JSON. Wikipedia allows a page 2 MB."""
_CHUNK_BYTES = 1 << 20


def _chunks_of(stream: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK_BYTES), b"")


def _unpacked(file: io.BufferedReader) -> Iterator[bytes]:
    head = file.peek(10)
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return unpack_bzip2(file)
    if head.startswith(b"\x1f\x8b"):
        return _chunks_of(gzip.GzipFile(fileobj=file))
    if head.startswith(b"\xfd7zXZ\0"):
        return _chunks_of(lzma.LZMAFile(file))
    return _chunks_of(file)


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """The first `size` bytes, and the whole stream again."""
    head = b""
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head[:size], chain([head], chunks)


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    partial: bool = False
    """It is a leading slice, cut on purpose."""

    def stop_early(self) -> None:
        if not self.partial:
            raise KorpuError(f"{self.path} is truncated; download or copy it again")

    def read(self, progress: Progress) -> Iterator[bytes]:
        """Unpacked chunks, meant to be UTF-8, without a byte order mark."""
        head, chunks = peek(self._unpack(progress), 3)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return (text.encode() for text in self.decode(chunks, "utf-16"))
        return chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)

    def decode(self, chunks: Iterable[bytes], encoding: str = "utf-8") -> Iterator[str]:
        """Text whose lines end in LF."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        line, remedy = 1, "save it as plain text in UTF-8"
        try:
            for chunk in chunks:
                if "\0" in (text := decoder.decode(chunk)):
                    raise KorpuError(f"{self.path} is not a text file; unpack it, or {remedy}")
                line += text.count("\n")
                yield text
            yield decoder.decode(b"", final=not self.partial)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise KorpuError(
                f"{self.path} is not {encoding.upper()} text at line {line}; {remedy}"
            ) from error

    def _unpack(self, progress: Progress) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            done = 0
            try:
                for chunk in _unpacked(file):
                    progress.advance(file.tell() - done)
                    done = file.tell()
                    yield chunk
            except EOFError:
                self.stop_early()
            except (OSError, zlib.error, lzma.LZMAError) as error:
                raise KorpuError(f"{self.path} is damaged ({error}); download or copy it again") from error

"""A large file's bytes in order, whether it is plain, compressed or in a zip archive."""

import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from lzma import LZMAError
from pathlib import Path, PurePosixPath

from korpu.errors import KorpuError
from korpu.progress import Progress
from korpu.text.corpus_files import CorpusFile

BLOCK_BYTES = 1 << 20
ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, ValueError, OSError)


def corrupt(path: object, cause: str) -> KorpuError:
    return KorpuError(f"{path} is truncated or damaged ({cause}); download or copy it again")


class Stream:
    """Holds only bytes that the file really has, whatever lengths its headers claim."""

    def __init__(self, path: Path, chunks: Iterator[bytes]) -> None:
        self.path = path
        self._chunks = chunks
        self._buffer, self._at = b"", 0

    def _fill(self, size: int) -> None:
        if (held := len(self._buffer) - self._at) >= size:
            return
        pieces = [self._buffer[self._at :]] if held else []
        for chunk in self._chunks:
            pieces.append(chunk)
            if (held := held + len(chunk)) >= size:
                break
        self._buffer, self._at = b"".join(pieces), 0

    def peek(self, size: int) -> bytes:
        self._fill(size)
        return self._buffer[self._at : self._at + size]

    def read(self, size: int) -> bytes:
        """`size` bytes, or fewer at the end of the file."""
        data = self.peek(size)
        self._at += len(data)
        return data

    def exactly(self, size: int, part: str) -> bytes:
        if len(data := self.read(size)) < size:
            raise corrupt(self.path, f"it ends within {part}")
        return data

    def blocks(self, size: int, part: str) -> Iterator[bytes]:
        for done in range(0, size, BLOCK_BYTES):
            yield self.exactly(min(BLOCK_BYTES, size - done), part)

    def until(self, end: bytes, longest: int, part: str) -> bytes:
        """The bytes before the next `end`, which is passed over."""
        self._fill(longest + 1)
        stop = self._buffer.find(end, self._at, self._at + longest + 1)
        if stop < 0:
            too_long = len(self._buffer) - self._at > longest
            raise corrupt(
                self.path, f"{part} is over {longest:,} bytes" if too_long else f"it ends within {part}"
            )
        data, self._at = self._buffer[self._at : stop], stop + 1
        return data

    def line_blocks(self, longest: int) -> Iterator[bytes]:
        """The rest of the file as blocks of whole lines, each ending in a newline."""
        size = max(longest, BLOCK_BYTES)
        while True:
            self._fill(size)
            stop = self._buffer.rfind(b"\n", self._at) + 1
            if not stop:
                break
            block, self._at = self._buffer[self._at : stop], stop
            yield block
        if len(last := self.read(size)) == size:
            raise corrupt(self.path, f"a line is over {size:,} bytes")
        if last:
            yield last + b"\n"


@contextmanager
def open_stream(path: Path, members: tuple[str, ...]) -> Iterator[Stream]:
    """From a zip archive, read the one file with the first suffix in `members` that any has."""
    with path.open("rb") as file:
        zipped = file.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE
    with Progress(f"reading {path.name}", None if zipped else path.stat().st_size, "B") as progress:
        chunks = _member_chunks(path, members, progress) if zipped else _file_chunks(path, progress)
        with closing(chunks):
            yield Stream(path, chunks)


def _file_chunks(path: Path, progress: Progress) -> Generator[bytes, None, None]:
    yield from CorpusFile(path).read(progress)


def _member_chunks(path: Path, suffixes: tuple[str, ...], progress: Progress) -> Generator[bytes, None, None]:
    try:
        with zipfile.ZipFile(path) as archive:
            # macOS adds a hidden twin of every file.
            names = [
                name
                for name in archive.namelist()
                if not PurePosixPath(name).name.startswith(".") and not name.endswith("/")
            ]
            matches = ([name for name in names if name.lower().endswith(suffix)] for suffix in suffixes)
            if len(found := next(filter(None, matches), names)) != 1:
                raise KorpuError(
                    f"{path} holds {len(found)} possible files; unpack it and name the one to read"
                )
            with archive.open(found[0]) as member:
                while chunk := member.read(BLOCK_BYTES):
                    progress.advance(len(chunk))
                    yield chunk
    except ZIP_FAILURES as error:
        raise corrupt(path, str(error) or "it ends early") from error

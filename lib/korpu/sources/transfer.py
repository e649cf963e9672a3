"""One file from one URL into a partial file, which a later attempt or a later run continues."""

import hashlib
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from korpu.pipeline.artifacts import file_sha256
from korpu.progress import Progress, say
from korpu.sources.client import Client, Interrupted, Unavailable, located
from korpu.storage import read_json, write_json

if TYPE_CHECKING:
    from requests import Response

CHUNK_BYTES = 1 << 15
SIGNATURES = {".bz2": b"BZh", ".gz": b"\x1f\x8b", ".zip": b"PK"}
ERROR_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html|head|body|error)", re.IGNORECASE)


@dataclass(frozen=True)
class Remote:
    """A file that a service publishes."""

    path: str
    """Where it is kept, under the downloads folder."""
    urls: tuple[str, ...]
    """Tried in order."""
    licence: str
    size: int | None = None
    checksum: str | None = None
    """As published, in the form `algorithm:hex`."""
    partial: bool = False
    """Only the first `size` bytes are wanted."""


class Transfer:
    def __init__(self, client: Client, remote: Remote, destination: Path) -> None:
        self._client, self._remote, self._name = client, remote, destination.name
        self.path = destination.with_name(f".{destination.name}.partial")
        self._validator_path = destination.with_name(f".{destination.name}.validator")

    def received(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def complete(self, url: str) -> str:
        """Fill the partial file, check it, and return its SHA-256."""
        for _ in range(2):
            self._client.persist(url, lambda: self._attempt(url), self.received)
            self._validator_path.unlink(missing_ok=True)
            sha256 = file_sha256(self.path)
            if self._matches_checksum(sha256):
                return sha256
            say(f"  {self._name} does not match its published checksum; discarding it")
            self.path.unlink()
        raise Unavailable(f"{located(url)} does not match its published checksum")

    def _matches_checksum(self, sha256: str) -> bool:
        if not self._remote.checksum:
            return True
        algorithm, _, published = self._remote.checksum.partition(":")
        if algorithm == "sha256":
            return sha256 == published
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest() == published

    def _attempt(self, url: str) -> None:
        remote = self._remote
        validator = read_json(self._validator_path) if self._validator_path.exists() else None
        # Old bytes are kept only if a checksum or the server can tell whether the file has changed.
        start = self.received() if remote.checksum or validator else 0
        if start and start == remote.size:
            return
        limit = remote.size if remote.partial else None
        headers = {}
        if start or limit:
            headers["Range"] = f"bytes={start}-{limit - 1 if limit else ''}"
        if start and not remote.checksum:
            headers["If-Range"] = str(validator)
        with self._client.open(url, headers) as response:
            if response.status_code == 200:
                start = 0
            elif response.status_code == 416 or not response.headers.get("Content-Range", "").startswith(
                f"bytes {start}-"
            ):
                self.path.unlink(missing_ok=True)
                raise Interrupted("the server did not send the range that was asked for", pause=0)
            self._save(url, response, start, limit)
        if remote.size and self.received() < remote.size:
            raise Interrupted("the file ended early")

    def _save(self, url: str, response: "Response", start: int, limit: int | None) -> None:
        chunks = response.iter_content(CHUNK_BYTES)
        first = next(chunks, b"")
        if not start:
            signature = SIGNATURES.get(Path(self._name).suffix, b"")
            if not first or ERROR_PAGE.match(first) or not signature.startswith(first[: len(signature)]):
                raise Unavailable(f"{located(url)} sent an error page or nothing in place of data")
            self.path.unlink(missing_ok=True)
            # If-Range does not take weak ETags.
            etag = response.headers.get("ETag", "")
            validator = etag if etag.startswith('"') else response.headers.get("Last-Modified")
            write_json(self._validator_path, validator)
        with self.path.open("ab") as file, Progress(self._name, self._remote.size, "B", start) as progress:
            for chunk in itertools.chain([first], chunks):
                # A server that ignores Range sends the whole file.
                progress.advance(file.write(chunk[: limit - file.tell()] if limit else chunk))
                if file.tell() == limit:
                    break

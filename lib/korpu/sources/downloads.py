"""The downloads folder that all runs share. What is finished there is reused without any request."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import locked
from korpu.pipeline.resources import in_bytes
from korpu.pipeline.run import Run
from korpu.progress import say
from korpu.sources.client import Client, Unavailable, located
from korpu.sources.local import Entry
from korpu.sources.transfer import Remote, Transfer
from korpu.storage import flush_to_disk, read_json, write_json

SPARE_BYTES = 64 << 20
Result = TypeVar("Result")


def from_any(urls: Sequence[str], request: Callable[[str], Result]) -> Result:
    """The result from the first URL that delivers."""
    for url in urls[:-1]:
        try:
            return request(url)
        except Unavailable as error:
            say(f"  {error}; trying another address")
    return request(urls[-1])


class Downloads:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.client = Client()

    def path(self, relative: str) -> Path:
        parts = PurePosixPath(relative)
        if parts.is_absolute() or ".." in parts.parts:
            raise KorpuError(f"{relative!r} would lie outside {self.run.downloads}; use another source")
        return self.run.downloads / parts

    def finished(self, remote: Remote) -> Entry | None:
        path, receipt = self.path(remote.path), self.path(f"{remote.path}.json")
        if not (path.exists() and receipt.exists()):
            return None
        entry = read_json(receipt)
        return entry if entry["bytes"] == path.stat().st_size else None

    def measured(self, remote: Remote) -> Remote:
        """`remote` with its size. Unless it is here already, this also proves that it is published."""
        if self.finished(remote):
            return remote
        size = from_any(remote.urls, self.client.size)
        return replace(remote, size=remote.size or size)

    def announce(self, label: str, remotes: Iterable[Remote]) -> None:
        """Say how much is still to come, and refuse it if the disk cannot hold it."""
        missing = [remote for remote in remotes if not self.finished(remote)]
        if not missing:
            return
        needed = sum(max(0, (remote.size or 0) - self._transfer(remote).received()) for remote in missing)
        self.run.downloads.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(self.run.downloads).free
        if needed + SPARE_BYTES > free:
            raise KorpuError(
                f"downloading {label} needs {in_bytes(needed + SPARE_BYTES)} but {self.run.downloads} has "
                f"{in_bytes(free)} free; make room, choose another --work folder or lower --sentences"
            )
        unsized = sum(remote.size is None for remote in missing)
        note = f", and {unsized} of unknown size" if unsized else ""
        say(f"  {label}: {in_bytes(needed)} to download in {len(missing) - unsized} file(s){note}")

    def fetch(self, remote: Remote) -> Entry:
        path = self.path(remote.path)
        with locked(path):
            if entry := self.finished(remote):
                return entry
            transfer = self._transfer(remote)
            url, sha256 = from_any(remote.urls, lambda url: (url, transfer.complete(url)))
            entry = {
                "path": path.relative_to(self.run.work).as_posix(),
                "sha256": sha256,
                "name": path.name,
                "url": located(url),
                "licence": remote.licence,
                "bytes": transfer.received(),
            }
            if remote.partial:
                entry["partial"] = True
            # The rename comes last, so a kill before it loses nothing.
            flush_to_disk(transfer.path)
            write_json(self.path(f"{remote.path}.json"), entry)
            transfer.path.replace(path)
            self.run.worked = True
            return entry

    def get(self, remote: Remote) -> Entry:
        """Announce and fetch a single file."""
        remote = self.measured(remote)
        self.announce(PurePosixPath(remote.path).name, [remote])
        return self.fetch(remote)

    def remembered(
        self, name: str, choose: Callable[[], Any], usable: Callable[[Any], bool] = lambda choice: True
    ) -> Any:
        """A choice that depends on what services offer, made once so that a rerun gets the same files."""
        path = self.path(name)
        with locked(path):
            if not (path.exists() and usable(read_json(path))):
                write_json(path, choose())
            return read_json(path)

    def _transfer(self, remote: Remote) -> Transfer:
        return Transfer(self.client, remote, self.path(remote.path))

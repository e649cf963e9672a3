"""Stage outputs: folders named by the fingerprint of their recipe, which appear only when complete."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from korpu.errors import KorpuError
from korpu.progress import say
from korpu.storage import flush_to_disk, read_json, write_json

MANIFEST = "manifest.json"
CHECKPOINT = "checkpoint"
"""The subfolder in which a maker keeps what must outlive an interruption."""
LOCK_SUFFIX = ".korpu.lock"
_NAME = r".+-[0-9a-f]{16}"
Facts = dict[str, Any]


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def lock_of(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}{LOCK_SUFFIX}"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock that guards `path`. The system frees it if the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = lock_of(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say(f"  waiting for another job that is writing {path}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@dataclass(frozen=True)
class Recipe:
    """All that an output depends on. Raise `format` when the same settings would give other files."""

    format: int
    settings: Mapping[str, Any]
    inputs: Mapping[str, Any]

    def as_json(self) -> dict[str, Any]:
        return {"format": self.format, "settings": dict(self.settings), "inputs": dict(self.inputs)}


@dataclass(frozen=True)
class Artifact:
    """A finished output folder."""

    path: Path

    @property
    def fingerprint(self) -> str:
        return self.path.name.rpartition("-")[2]

    @property
    def settings(self) -> dict[str, Any]:
        return read_json(self.path / MANIFEST)["settings"]

    @property
    def inputs(self) -> dict[str, Any]:
        return read_json(self.path / MANIFEST)["inputs"]

    @property
    def facts(self) -> Facts:
        """What its maker counted or measured."""
        return read_json(self.path / MANIFEST)["facts"]


def place_of(parent: Path, label: str, recipe: Recipe) -> Path:
    return parent / f"{label}-{fingerprint(recipe.as_json())}"


def build(parent: Path, label: str, recipe: Recipe, make: Callable[[Path], Facts]) -> tuple[Artifact, bool]:
    """Return the artifact for `recipe` and whether `make(folder)` had to run.

    The maker finds in its folder the CHECKPOINT of an interrupted attempt.
    """
    final = place_of(parent, label, recipe)
    if (final / MANIFEST).exists():
        return Artifact(final), False
    with locked(final):
        if (final / MANIFEST).exists():
            return Artifact(final), False
        partial = _unfinished(final)
        _clear(partial)
        _clear_abandoned(parent)
        partial.mkdir(exist_ok=True)
        try:
            facts = make(partial)
            files = _files_in(partial)
            write_json(partial / MANIFEST, {**recipe.as_json(), "facts": facts, "files": sorted(files)})
            for path in partial.rglob("*"):
                flush_to_disk(path)
            shutil.rmtree(final, ignore_errors=True)
            partial.rename(final)
        except BaseException:
            _clear(partial)
            raise
    return Artifact(final), True


def _unfinished(final: Path) -> Path:
    return final.with_name(f".{final.name}.partial")


def _files_in(folder: Path) -> set[str]:
    """Less the manifest, and the file that macOS leaves in any folder that it shows."""
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
    return {name for name in files if name != MANIFEST and not name.endswith(".DS_Store")}


def _clear(partial: Path) -> None:
    """Delete an unfinished artifact, all but its checkpoint."""
    for path in partial.glob("*"):
        if not path.is_dir():
            path.unlink()
        elif path.name != CHECKPOINT or not _files_in(path):
            shutil.rmtree(path)
    with suppress(OSError):
        partial.rmdir()


def _clear_abandoned(parent: Path) -> None:
    """Killed jobs leave unfinished folders, whose recipes may never be asked for again."""
    for partial in parent.glob(".*.partial"):
        if name := re.fullmatch(rf"\.({_NAME})\.partial", partial.name):
            with suppress(OSError), lock_of(parent / name[1]).acquire(timeout=0):
                _clear(partial)


def _holds_only_its_own(folder: Path) -> bool:
    try:
        return _files_in(folder) <= set(read_json(folder / MANIFEST)["files"])
    except (KorpuError, KeyError, TypeError):
        return False


def discard(path: Path) -> None:
    """Delete `path` if `build` made it. An artifact in which a user has saved a file stays whole."""
    if path.name.endswith(LOCK_SUFFIX):
        path.unlink(missing_ok=True)
    elif path.is_symlink() or not path.is_dir():
        return
    elif re.fullmatch(rf"\.{_NAME}\.partial", path.name):
        shutil.rmtree(path)
    elif re.fullmatch(_NAME, path.name) and _holds_only_its_own(path):
        # Renamed first, so that a half-deleted folder is never taken for a finished one.
        shutil.rmtree(_unfinished(path), ignore_errors=True)
        shutil.rmtree(path.rename(_unfinished(path)))

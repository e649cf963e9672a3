"""Stage outputs: folders named by the fingerprint of their recipe, which appear only when complete."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from korpu.progress import say
from korpu.storage import flush_to_disk, read_json, write_json

MANIFEST = "manifest.json"
Facts = dict[str, Any]


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock that guards `path`. The system frees it if the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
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
    def facts(self) -> Facts:
        """What its maker counted or measured."""
        return read_json(self.path / MANIFEST)["facts"]


def place_of(parent: Path, label: str, recipe: Recipe) -> Path:
    return parent / f"{label}-{fingerprint(recipe.as_json())}"


def build(
    parent: Path, label: str, recipe: Recipe, make: Callable[[Path], Facts], resumable: bool = False
) -> tuple[Artifact, bool]:
    """Return the artifact for `recipe` and whether `make(folder)` had to run.

    A resumable maker finds in its folder whatever an interrupted attempt left there.
    """
    final = place_of(parent, label, recipe)
    with locked(final):
        if (final / MANIFEST).exists():
            return Artifact(final), False
        partial = final.with_name(f".{final.name}.partial")
        if not resumable:
            shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(exist_ok=True)
        try:
            facts = make(partial)
        except BaseException:
            if not resumable:
                shutil.rmtree(partial, ignore_errors=True)
            raise
        write_json(partial / MANIFEST, {**recipe.as_json(), "facts": facts})
        for path in partial.rglob("*"):
            flush_to_disk(path)
        shutil.rmtree(final, ignore_errors=True)
        partial.rename(final)
    return Artifact(final), True


def is_artifact_name(name: str) -> bool:
    """Whether `build` could have made a file of this name: an artifact, its unfinished form or its lock."""
    return bool(re.fullmatch(r".+-[0-9a-f]{16}(\.partial|\.lock)?", name))


def discard(path: Path) -> None:
    """The manifest goes first, so that a half-deleted folder is never taken for a finished one."""
    if path.is_dir():
        (path / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

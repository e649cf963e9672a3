"""korpu's own files: JSON, word lists and memory-mapped arrays, written whole or not at all."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
import psutil

from korpu.errors import KorpuError


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def scratch_files(path: Path) -> dict[int, Path]:
    """Unfinished forms of `path`, by the id of the process that wrote them."""
    name = re.compile(rf"\.{re.escape(path.name)}\.([0-9]{{1,9}})\.partial")
    found = (name.fullmatch(file.name) for file in path.parent.glob(".*.partial"))
    return {int(match[1]): path.with_name(match[0]) for match in found if match}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for writer, abandoned in scratch_files(path).items():
        if not psutil.pid_exists(writer):
            abandoned.unlink(missing_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        flush_to_disk(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any failure to read one of korpu's files into a message that names it."""
    try:
        yield
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path, getattr(error, "strerror", None) or str(error)) from error


def damaged(path: Path, cause: str) -> KorpuError:
    return KorpuError(
        f"{path} is missing or damaged ({cause}); copy it again, or delete its folder and rerun korpu"
    )


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        # A file name that is not UTF-8 holds lone surrogates, and JSON reads their escapes back.
        scratch.write_bytes(text.encode(errors="backslashreplace"))


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_bytes())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def read_lines(path: Path) -> list[str]:
    """Lines end at LF alone: words may hold characters at which `splitlines` would break."""
    with reading(path):
        return path.read_bytes().decode().split("\n")[:-1]


def read_array(path: Path) -> np.ndarray:
    """Map a .npy file copy-on-write. Numba would compile every kernel again for read-only arrays."""
    with reading(path):
        return np.asarray(np.lib.format.open_memmap(path, mode="c"))


def save_arrays(path: Path, value: Any) -> None:
    """Store an array, or a dataclass or list of such values, as a tree of .npy files."""
    if isinstance(value, np.ndarray):
        np.save(path.with_suffix(".npy"), value, allow_pickle=False)
        return
    path.mkdir()
    parts = (
        {f.name: getattr(value, f.name) for f in fields(value)}
        if is_dataclass(value)
        else dict(enumerate(value))
    )
    for name, part in parts.items():
        save_arrays(path / str(name), part)
    if isinstance(value, list):
        write_json(path / "length.json", len(value))


def load_arrays(path: Path, kind: Any) -> Any:
    """The value of type `kind` that `save_arrays` stored."""
    if kind is np.ndarray:
        return read_array(path.with_suffix(".npy"))
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(**{name: load_arrays(path / name, part) for name, part in get_type_hints(kind).items()})
    return [load_arrays(path / str(at), get_args(kind)[0]) for at in range(read_json(path / "length.json"))]


def link_or_copy(source: Path, destination: Path) -> None:
    """Finished files never change, so two folders can share one, where the file system allows it."""
    try:
        destination.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, destination)

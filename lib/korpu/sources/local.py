"""The user's own files, which are read in place."""

from pathlib import Path
from typing import Any

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import file_sha256

Entry = dict[str, Any]
"""A file as the fetch record names it: path, sha256, name, and for a download its url and licence."""


def checked_file(path: Path, option: str) -> Path:
    if not path.exists():
        raise KorpuError(f"{path} does not exist; give {option} the path of an existing file")
    if not path.is_file():
        raise KorpuError(f"{path} is a folder or a pipe; give {option} an ordinary file")
    with path.open("rb") as file:
        if not file.read(1):
            raise KorpuError(f"{path} is empty; give {option} a file that has content")
    return path


def corpus_files(path: Path, option: str) -> list[Path]:
    """The file itself, or all files under a folder in sorted order, less the hidden and the empty."""
    if not path.is_dir():
        return [checked_file(path, option)]
    files = [
        checked_file(file, option)
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.stat().st_size
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise KorpuError(f"{path} is empty; give {option} a text file or a folder of them")
    return files


def local_entry(path: Path) -> Entry:
    return {"path": str(path.absolute()), "sha256": file_sha256(path), "name": path.name}

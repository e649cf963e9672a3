"""Refusing work that cannot fit, before it starts."""

import shutil
from pathlib import Path

import psutil

from korpu.errors import KorpuError

GIGABYTE = 1e9
SMALLER = "lower --dim or raise --min-count"


def require_memory(what: str, size: float) -> None:
    if size > (free := psutil.virtual_memory().available):
        raise KorpuError(
            f"{what} needs about {size / GIGABYTE:.1f} GB of memory and {free / GIGABYTE:.1f} GB is free; {SMALLER}"
        )


def require_disk(what: str, size: float, folder: Path) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise KorpuError(
            f"{what} needs about {size / GIGABYTE:.1f} GB in {folder} and {free / GIGABYTE:.1f} GB is free; "
            f"free some space, choose another --work, or {SMALLER}"
        )

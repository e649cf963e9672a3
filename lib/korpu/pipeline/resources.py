"""Refusing work that cannot fit, before it starts."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import psutil
from tqdm import tqdm

from korpu.errors import KorpuError

CGROUPS = Path("/sys/fs/cgroup")
SMALLER = "lower --dim or raise --min-count"


def memory_limits(membership: Path = Path("/proc/self/cgroup"), root: Path = CGROUPS) -> Iterator[int]:
    """The limits that Slurm or a container has put on this process, through cgroup v2."""
    lines = membership.read_text(encoding="utf-8").splitlines() if membership.exists() else []
    for group in (Path(line.removeprefix("0::/")) for line in lines if line.startswith("0::/")):
        for file in (root / folder / "memory.max" for folder in (group, *group.parents)):
            if file.exists() and (limit := file.read_text(encoding="ascii").strip()).isdecimal():
                yield int(limit)


def in_bytes(size: float) -> str:
    return tqdm.format_sizeof(size, "B")


def require_memory(what: str, size: float, smaller: str = SMALLER) -> None:
    if size > (free := min([psutil.virtual_memory().available, *memory_limits()])):
        raise KorpuError(
            f"{what} needs about {in_bytes(size)} of memory and {in_bytes(free)} is free; {smaller}"
        )


def require_disk(what: str, size: float, folder: Path, smaller: str = SMALLER) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise KorpuError(
            f"{what} needs about {in_bytes(size)} in {folder} and {in_bytes(free)} is free; "
            f"free some space, choose another --work, or {smaller}"
        )

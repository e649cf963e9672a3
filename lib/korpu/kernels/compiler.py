"""The decorators that every kernel is compiled with, and the cache that they share."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding

# Numba's type stubs lack its settings and several options of njit.
config: Any = numba.config
_njit: Any = numba.njit

# Reordering and fusing are allowed, so sums vectorise; NaN and infinity keep their meaning.
FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def has_feature(name: str) -> bool:
    """Whether the processor that Numba compiles for has an extension, by LLVM's name for it."""
    chosen = config.CPU_FEATURES
    return f"+{name}" in (binding.get_host_cpu_features().flatten() if chosen is None else chosen).split(",")


def cache_folder(kernel_folder: Path) -> Path:
    """Numba notices edits only to a function's own file, so the folder is named after all of them."""
    sources = b"".join(path.read_bytes() for path in sorted(kernel_folder.glob("*.py")))
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    root = Path(config.CACHE_DIR) if config.CACHE_DIR else user_cache
    return root / "korpu" / hashlib.sha256(sources).hexdigest()[:16]


_CACHE = cache_folder(Path(__file__).parent)
# Without Numba's runtime a kernel cannot allocate, and passing arrays costs no reference counting.
_OPTIONS = {"nogil": True, "fastmath": FAST_MATH, "error_model": "numpy", "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile an entry point: cached on disk, callable from many threads at once."""
    users_setting, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE)
    try:
        return _njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    except RuntimeError:
        # No folder can be written, as in a read-only container: compile in each process.
        return _njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = users_setting


def step(function: Callable[..., Any]) -> Any:
    """Compile a part of a kernel. Only kernels can call it, which saves compiling a Python wrapper."""
    return _njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)

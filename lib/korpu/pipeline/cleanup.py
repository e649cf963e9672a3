"""Deleting what korpu wrote. A file is deleted on evidence that it is korpu's, never for its place alone."""

import filecmp
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import Timeout

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import LOCK_SUFFIX, MANIFEST, discard, lock_of
from korpu.pipeline.options import SHARED_FOLDERS
from korpu.pipeline.overview import OVERVIEW
from korpu.pipeline.run import STAGES, record_path
from korpu.storage import read_json, scratch_files
from korpu.translation.description import CATALOGUE


def _holds_keys(path: Path, keys: set[str]) -> bool:
    with suppress(KorpuError):
        return isinstance(value := read_json(path), dict) and value.keys() >= keys
    return False


def _is_record(path: Path) -> bool:
    return _holds_keys(path, {"format", "pair", "after", "outputs"})


def _run_folders(work: Path) -> list[Path]:
    """Those that have begun, the ones still in their first stage included."""
    locks = work.glob(f".*{LOCK_SUFFIX}")
    begun = {work / lock.name[1:].removesuffix(LOCK_SUFFIX) for lock in locks}
    recorded = {folder for folder in work.glob("*") if _is_record(record_path(folder, STAGES[0]))}
    return sorted(folder for folder in begun | recorded if folder.name not in (*SHARED_FOLDERS, OVERVIEW))


def _remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _unlink(path: Path, is_own: bool = True) -> None:
    for file in [*scratch_files(path).values(), *([path] if is_own else [])]:
        file.unlink(missing_ok=True)


def _discard_artifacts(parent: Path) -> None:
    for kind in list(parent.glob("*/")):
        if contents := list(kind.glob("*")):
            for path in contents:
                discard(path)
            _remove_if_empty(kind)


def _clean_run(folder: Path) -> None:
    # Results and reports at the top are copies out of an artifact, unless the user has edited them.
    for manifest in folder.glob(f"*/*/{MANIFEST}"):
        if _holds_keys(manifest, {"format", "settings", "inputs", "facts"}):
            for original in filter(Path.is_file, manifest.parent.iterdir()):
                shown = folder / original.name
                _unlink(shown, shown.is_file() and filecmp.cmp(original, shown, shallow=False))
    _unlink(folder / CATALOGUE, _holds_keys(folder / CATALOGUE, {"default", "models"}))
    _discard_artifacts(folder)
    for record in (record_path(folder, stage) for stage in reversed(STAGES)):
        _unlink(record, _is_record(record))
    _remove_if_empty(record_path(folder, STAGES[0]).parent, folder)


def clean_work(work: Path, names: Iterable[str]) -> list[Path]:
    """Delete the named runs, or all runs and the cache. Return the folders that still hold something."""
    runs, named = _run_folders(work), [work / name for name in dict.fromkeys(names)]
    if unknown := [folder for folder in named if folder not in runs]:
        raise KorpuError(f"{unknown[0]} is not a run's folder; check the name and --work")
    chosen = named or runs
    with ExitStack() as locks:
        for folder in chosen:
            try:
                locks.enter_context(lock_of(folder).acquire(timeout=0))
            except Timeout:
                raise KorpuError(f"a job is still working on {folder}; stop it, or wait for it") from None
        for folder in chosen:
            _clean_run(folder)
        if not named:
            _discard_artifacts(work / "cache")
            _remove_if_empty(work / "cache")
            _unlink(work / OVERVIEW)
    for path in named or [*runs, work / OVERVIEW]:
        discard(Path(lock_of(path).lock_file))
    return [folder for folder in (named or [*runs, work / "cache"]) if folder.exists()]

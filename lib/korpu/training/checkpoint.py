"""Saving and restoring the state of training: two matrices and the number of finished batches."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from korpu.kernels.objective import Model
from korpu.pipeline.artifacts import CHECKPOINT
from korpu.storage import reading, replacing


@dataclass(frozen=True)
class Checkpoints:
    path: Path
    seconds: float


@contextmanager
def checkpointing(folder: Path, seconds: float) -> Iterator[Checkpoints]:
    """Keep checkpoints inside an unfinished output folder until the block has finished."""
    yield Checkpoints(folder / CHECKPOINT / "state", seconds)
    shutil.rmtree(folder / CHECKPOINT, ignore_errors=True)


def save_checkpoint(path: Path, model: Model, batches_done: int) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        for array in (np.array([batches_done], np.int64), model.inputs.values, model.outputs.values):
            file.write(array.data)


def restore_checkpoint(path: Path, model: Model) -> int:
    """Load the matrices in place and return the number of finished batches: 0 without a checkpoint."""
    if not path.exists():
        return 0
    batches_done = np.zeros(1, np.int64)
    with reading(path), path.open("rb") as file:
        for array in (batches_done, model.inputs.values, model.outputs.values):
            if file.readinto(array.data) != array.nbytes:
                raise EOFError("it is cut short")
    return int(batches_done[0])

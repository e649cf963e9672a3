"""How one language's vectors reach the shared space: normalising steps, then a matrix."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from korpu.alignment.neighbours import unit
from korpu.storage import read_array, read_json, write_json

ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Projection:
    steps: tuple[str, ...]
    """Each is "unit" or "centre"; at most one centres."""
    mean: np.ndarray
    matrix: np.ndarray | None = None

    @classmethod
    def normalising(cls, vectors: np.ndarray, steps: tuple[str, ...]) -> "Projection":
        """The projection that only takes `steps`, centring on the mean of `vectors`."""
        total = np.zeros(vectors.shape[1])
        if "centre" in steps:
            before = cls(steps[: steps.index("centre")], total)
            for start in range(0, len(vectors), ROWS_AT_ONCE):
                total += before.prepare(vectors[start : start + ROWS_AT_ONCE]).sum(axis=0)
        return cls(steps, (total / len(vectors)).astype(np.float32))

    def with_matrix(self, matrix: np.ndarray) -> "Projection":
        return replace(self, matrix=np.ascontiguousarray(matrix, np.float32))

    def prepare(self, vectors: np.ndarray) -> np.ndarray:
        """Take the normalising steps. A zero vector means "unknown" and stays zero."""
        for step in self.steps:
            vectors = (
                unit(vectors) if step == "unit" else vectors - self.mean * vectors.any(axis=1, keepdims=True)
            )
        return vectors

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors in the shared space."""
        dim = vectors.shape[1] if self.matrix is None else self.matrix.shape[1]
        result = np.empty((len(vectors), dim), np.float32)
        for start in range(0, len(vectors), ROWS_AT_ONCE):
            block = self.prepare(vectors[start : start + ROWS_AT_ONCE])
            result[start : start + ROWS_AT_ONCE] = unit(block if self.matrix is None else block @ self.matrix)
        return result

    def save(self, folder: Path) -> None:
        write_json(folder / "projection.json", {"steps": self.steps, "matrix": self.matrix is not None})
        np.save(folder / "projection-mean.npy", self.mean)
        if self.matrix is not None:
            np.save(folder / "projection-matrix.npy", self.matrix)

    @classmethod
    def load(cls, folder: Path) -> "Projection":
        settings = read_json(folder / "projection.json")
        matrix = read_array(folder / "projection-matrix.npy") if settings["matrix"] else None
        return cls(tuple(settings["steps"]), read_array(folder / "projection-mean.npy"), matrix)

"""What decides a training run."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Training:
    """The defaults are fastText's for skip-gram, at 300 dimensions."""

    trainer: Literal["skipgram", "joint"] = "skipgram"
    dim: int = 300
    window: int = 5
    epochs: int = 5
    negatives: int = 5
    lr: float = 0.05
    sample: float = 1e-4
    minn: int = 3
    maxn: int = 6
    """0 turns subwords off."""
    regulariser: float = 0.0
    fresh_negatives: int = 3
    """Negatives drawn at each position. The others are those of the positions just before."""
    noise_power: float = 0.5
    seed: int = 0

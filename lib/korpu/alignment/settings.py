"""What decides an alignment."""

from dataclasses import dataclass

MAPPINGS = ("none", "procrustes", "vecmap", "contrastive")
NORMALISATIONS = {
    "none": (),
    "centre-unit": ("centre", "unit"),
    "unit-centre-unit": ("unit", "centre", "unit"),
}


@dataclass(frozen=True)
class Alignment:
    mapping: str = "none"
    normalise: str = "none"
    self_learning: bool = False
    refinements: int = 0
    meemi: bool = False

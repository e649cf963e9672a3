"""Methods are named presets: which trainer, which alignment, which retrieval. Any option overrides them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from korpu.alignment.settings import Alignment
from korpu.training.settings import Training

DEFAULT_METHOD = "korpu"
RETRIEVALS = ("cosine", "csls", "rerank")
TOKENS_TO_TRAIN_ON = 55_000_000
EPOCH_RANGE = (3, 20)
Preset = TypeVar("Preset", Training, Alignment, "Method")


@dataclass(frozen=True)
class Method:
    training: Training | None
    alignment: Alignment
    retrieval: str = "csls"
    copy: bool = False
    """A word that is in the target vocabulary is its own first translation."""
    adapts_epochs: bool = False

    @property
    def is_joint(self) -> bool:
        return self.training is not None and self.training.trainer == "joint"

    def training_for(self, tokens: int) -> Training:
        """Small corpora gain from many more epochs than large ones need."""
        assert self.training
        if not self.adapts_epochs:
            return self.training
        fewest, most = EPOCH_RANGE
        return replace(self.training, epochs=min(most, max(fewest, round(TOKENS_TO_TRAIN_ON / tokens))))


def overridden(preset: Preset, options: Mapping[str, Any]) -> Preset:
    """The preset with each field replaced by the option of that name, where one was given."""
    names = (field.name for field in fields(preset))
    return replace(preset, **{name: options[name] for name in names if options.get(name) is not None})


_FASTTEXT = Training()
_TUNED = Training(window=4, sample=5e-4, negatives=10, fresh_negatives=2, noise_power=0.75)
_JOINT = Training("joint", epochs=15, negatives=25, lr=0.025, regulariser=0.01, noise_power=0.75)
_VECMAP = Alignment("vecmap", "unit-centre-unit")

METHODS = {
    "korpu": Method(_TUNED, replace(_VECMAP, mapping="contrastive"), "rerank", adapts_epochs=True),
    "hakimi": Method(replace(_JOINT, dim=300, window=20, fresh_negatives=2), Alignment()),
    "duong": Method(replace(_JOINT, dim=200, window=48, maxn=0, fresh_negatives=25), Alignment()),
    "vecmap": Method(_FASTTEXT, _VECMAP),
    "meemi": Method(_FASTTEXT, replace(_VECMAP, meemi=True)),
    "procrustes": Method(_FASTTEXT, Alignment("procrustes", "centre-unit")),
    "copy": Method(None, Alignment(), "cosine", copy=True),
}

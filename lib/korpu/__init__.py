"""Word translation for languages with little data."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from korpu.errors import KorpuError

if TYPE_CHECKING:
    from korpu.translation.translator import Translator

__all__ = ["KorpuError", "load"]


def load(path: str | os.PathLike[str], method: str | None = None) -> "Translator":
    """Open a run's folder, such as `data/az-en`, or a model folder copied out of one."""
    # Imported here so that commands which need no model do not wait for Numba.
    from korpu.translation.description import find_model
    from korpu.translation.translator import Translator

    return Translator(find_model(Path(path).expanduser(), method))

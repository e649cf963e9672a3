"""model.json, which says what a model folder holds, and models.json, which lists a run's models."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from korpu.errors import KorpuError
from korpu.methods import DEFAULT_METHOD
from korpu.storage import damaged, read_json, reading, write_json

MODEL_FORMAT = 1
DESCRIPTION = "model.json"
CATALOGUE = "models.json"
BLOCK_BYTES = 1 << 16
CHECKED_BLOCKS = 16


@dataclass(frozen=True)
class Description:
    method: str
    retrieval: str
    copy: bool
    reversible: bool
    reranked: list[str]
    """The sides whose words a reranker translates."""
    languages: dict[str, dict[str, Any]]
    """For each side its "code", "orthography" and "letters"."""

    def save(self, folder: Path) -> None:
        """Call it last: it records every file's size and checksum, by which a broken copy is recognised."""
        files = (path for path in sorted(folder.rglob("*")) if path.is_file())
        seals = {path.relative_to(folder).as_posix(): _seal(path) for path in files}
        write_json(folder / DESCRIPTION, {"format": MODEL_FORMAT, **asdict(self), "files": seals})

    @classmethod
    def load(cls, folder: Path) -> "Description":
        stored = read_json(path := folder / DESCRIPTION)
        try:
            if stored.pop("format") > MODEL_FORMAT:
                raise KorpuError(f"{path} was written by a newer korpu; upgrade korpu to open it")
            for name, seal in stored.pop("files").items():
                if _seal(folder / name) != seal:
                    raise damaged(folder / name, "its size or checksum is not the recorded one")
            return cls(**stored)
        except (AttributeError, KeyError, TypeError) as error:
            raise damaged(path, "it does not describe a model") from error


def _seal(path: Path) -> str:
    """A file's size and CRC. Of a large file only evenly spaced blocks are read, to keep opening quick."""
    with reading(path), path.open("rb", buffering=0) as file:
        size, checksum = path.stat().st_size, 0
        for start in range(0, size, max(BLOCK_BYTES, size // CHECKED_BLOCKS)):
            file.seek(start)
            checksum = zlib.crc32(file.read(BLOCK_BYTES), checksum)
    return f"{size}:{checksum:08x}"


def publish_models(run_folder: Path, models: Mapping[str, Path]) -> list[Path]:
    """Switch a run to new models in one rename, and return all that it now lists.

    Models of other methods stay. The default is korpu's if that is among the new ones, else the first.
    """
    path = run_folder / CATALOGUE
    before = read_json(path) if path.exists() else {"models": {}}
    listed = before["models"] | {
        name: folder.relative_to(run_folder).as_posix() for name, folder in models.items()
    }
    catalogue = {
        "default": DEFAULT_METHOD if DEFAULT_METHOD in models else next(iter(models)),
        "models": listed,
    }
    if catalogue != before:
        write_json(path, catalogue)
    return [run_folder / folder for folder in listed.values()]


def find_model(place: Path, method: str | None) -> Path:
    """The model folder that `place`, a model's or a run's folder, stands for."""
    if (place / DESCRIPTION).exists():
        if method and method != (held := Description.load(place).method):
            raise KorpuError(f"{place} is a {held} model; name the run's folder to choose a method")
        return place
    if not (place / CATALOGUE).exists():
        raise KorpuError(f"there is no model in {place}; train one with `korpu run`, or name its folder")
    catalogue = read_json(place / CATALOGUE)
    try:
        models, method = catalogue["models"], method or catalogue["default"]
        if method not in models:
            raise KorpuError(f"{place} has no {method} model; it has {', '.join(models)}")
        return place / models[method]
    except (KeyError, TypeError) as error:
        raise damaged(place / CATALOGUE, "it does not list models") from error

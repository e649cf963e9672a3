"""One language pair's folder, and the records by which each stage hands over to the next."""

import filecmp
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import (
    Artifact,
    Facts,
    Recipe,
    build,
    discard,
    fingerprint,
    place_of,
)
from korpu.storage import read_json, replacing, write_json

STAGES = ("fetch", "clean", "tokenize", "dictionaries", "train", "align", "evaluate")
SIDES = ("source", "target")
RECORD_FORMAT = 1
Record = dict[str, Any]


def stage_file(stage: str) -> str:
    return f"{STAGES.index(stage) + 1:02}_{stage}"


def record_path(run_folder: Path, stage: str) -> Path:
    return run_folder / "stages" / f"{stage_file(stage)}.json"


@dataclass
class Run:
    """`work/name` holds what belongs to the pair; `work/cache` and `work/downloads` are shared by runs."""

    work: Path
    name: str
    source: str
    target: str
    worked: bool = field(default=False, compare=False)
    """Set when the current stage had something to do."""

    @property
    def folder(self) -> Path:
        return self.work / self.name

    @property
    def downloads(self) -> Path:
        return self.work / "downloads"

    def check_folder(self) -> None:
        """Refuse a folder that cannot be written, or one whose models are another pair's."""
        if self._record_path("align").exists():
            pair = "-".join(read_json(self._record_path("align"))["pair"])
            if pair != f"{self.source}-{self.target}":
                raise KorpuError(f"{self.folder} holds {pair} models; choose another --name")
        nearest = next(folder for folder in (self.folder, *self.folder.parents) if folder.exists())
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise KorpuError(
                f"cannot write in {nearest} ({error.strerror}); choose another folder with --work"
            ) from error

    def language(self, side: str) -> str:
        return self.source if side == "source" else self.target

    def build(self, kind: str, label: str, recipe: Recipe, make: Callable[[Path], Facts]) -> Artifact:
        """The shared artifact for `recipe`, made now unless some run has made it already."""
        artifact, made = build(self.work / "cache" / kind, label, recipe, make)
        self.worked |= made
        return artifact

    def build_own(self, kind: str, label: str, recipe: Recipe, make: Callable[[Path], Facts]) -> Artifact:
        """As `build`, for an artifact that lives in this run's folder."""
        artifact, made = build(self.folder / kind, label, recipe, make)
        self.worked |= made
        return artifact

    def prune(self, kind: str, kept: Iterable[Path]) -> None:
        """Delete this run's other artifacts of a kind, and what interrupted attempts left."""
        for path in set((self.folder / kind).glob("*")) - set(kept):
            discard(path)

    def publish(self, file: Path) -> None:
        """Make the file of this name at the top of the run's folder a copy of `file`, or absent like it."""
        shown = self.folder / file.name
        if not file.exists():
            shown.unlink(missing_ok=True)
        elif not (shown.exists() and filecmp.cmp(file, shown, shallow=False)):
            with replacing(shown) as scratch:
                shutil.copyfile(file, scratch)
            self.worked = True

    def planned(self, kind: str, label: str, recipe: Recipe) -> Artifact:
        """Where `build` puts the artifact, which may not exist yet."""
        return Artifact(place_of(self.work / "cache" / kind, label, recipe))

    def reference(self, artifact: Artifact) -> str:
        """How a record names an artifact. It is relative, so the work folder can be moved."""
        return artifact.path.relative_to(self.work).as_posix()

    def artifact(self, reference: str) -> Artifact:
        if not (self.work / reference).is_dir():
            raise KorpuError(f"{self.work / reference} is gone; run the earlier stages again (korpu run)")
        return Artifact(self.work / reference)

    def cached(self, kind: str, label: str, fingerprint: str) -> Artifact:
        """The shared artifact that another one's inputs name."""
        return self.artifact(f"cache/{kind}/{label}-{fingerprint}")

    def write(self, stage: str, outputs: Record) -> None:
        """Record a finished stage's outputs, with the fingerprint of the record that it worked from."""
        record = {
            "format": RECORD_FORMAT,
            "pair": [self.source, self.target],
            "after": self._predecessor(stage),
            "outputs": outputs,
        }
        path = self._record_path(stage)
        if not path.exists() or fingerprint(read_json(path)) != fingerprint(record):
            write_json(path, record)
            self.worked = True

    def read(self, stage: str) -> Record:
        """The outputs of an earlier stage, provided that nothing before it has changed since."""
        return self._current_record(stage)["outputs"]

    def _record_path(self, stage: str) -> Path:
        return record_path(self.folder, stage)

    def _predecessor(self, stage: str) -> str | None:
        position = STAGES.index(stage)
        return fingerprint(self._current_record(STAGES[position - 1])) if position else None

    def _current_record(self, stage: str) -> Record:
        after = self._predecessor(stage)
        remedy = f"run stages/{stage_file(stage)}.py first, or `korpu run {self.source}` for every stage"
        if not self._record_path(stage).exists():
            raise KorpuError(f"the {stage} stage has not run for {self.folder}; {remedy}")
        record = read_json(self._record_path(stage))
        if (record["format"], record["pair"], record["after"]) != (
            RECORD_FORMAT,
            [self.source, self.target],
            after,
        ):
            raise KorpuError(f"the {stage} stage of {self.folder} is out of date; {remedy}")
        return record

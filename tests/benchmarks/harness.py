"""Running and measuring programs, and remembering inputs and peers' measurements."""

import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from korpu.errors import KorpuError
from korpu.experiments.tables import Cell
from korpu.pipeline.artifacts import Artifact, Facts, Recipe, build, file_sha256

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SIZES = ("tiny", "small", "large", "full")
KORPU = (sys.executable, "-m", "korpu")
Row = dict[str, Cell]
Value = TypeVar("Value")


class Missing(KorpuError):
    """A peer or an input that is not there. Its rows are skipped."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak: int
    """Resident bytes of the largest single process."""
    accuracy: str | None = None


@dataclass(frozen=True)
class Finished:
    cost: Cost
    output: str
    threaded_seconds: float


def megabytes(size: float) -> int:
    return round(size / 1e6)


def processor() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text(encoding="utf-8").splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def comparison(work: str, size: str, peer: str, ours: Cost, theirs: Cost, goal: int) -> Row:
    ratio = theirs.seconds / ours.seconds
    return {
        "Work": work,
        "Size": size,
        "Peer": peer,
        "Ours (s)": ours.seconds,
        "Peer (s)": theirs.seconds,
        "Ratio": ratio,
        "Goal": goal,
        "Met": "yes" if ratio >= goal else "no",
        "Ours (MB)": megabytes(ours.peak),
        "Peer (MB)": megabytes(theirs.peak),
        "Our accuracy": ours.accuracy,
        "Peer's accuracy": theirs.accuracy,
    }


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    size: str

    @property
    def threads(self) -> int:
        return self.options.threads

    def pick(self, *by_size: Value) -> Value:
        """The value for this size, given in the order of SIZES. The last also serves larger sizes."""
        return by_size[min(SIZES.index(self.size), len(by_size) - 1)]

    def data(self, name: str) -> Path:
        if not self.options.data:
            raise Missing("no real data; set KORPU_REAL_DATA or give --data")
        if not (path := self.options.data / name).exists():
            raise Missing(f"{path} does not exist")
        return path

    def program(self, option: str) -> Path:
        if not (path := getattr(self.options, option)):
            raise Missing(f"no --{option} was given")
        return path

    def package(self, name: str) -> str:
        """The peer's name and version."""
        asking = f"from importlib.metadata import version; print(version({name!r}))"
        found = subprocess.run(
            [self.options.peer_python, "-c", asking], capture_output=True, encoding="utf-8"
        )
        if found.returncode:
            raise Missing(f"{name} is not installed for {self.options.peer_python}")
        return f"{name} {found.stdout.strip()}"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with TemporaryDirectory(dir=self.options.work, prefix="scratch-") as folder:
            yield Path(folder)

    def prepared(self, label: str, make: Callable[[Path], Facts], *settings: object) -> Artifact:
        """An input that is made once for its settings."""
        recipe = Recipe(1, {"settings": list(map(str, settings))}, {})
        return build(self.options.work / "inputs", label, recipe, make)[0]

    def peer_once(self, label: str, measure: Callable[[Path], Cost], *settings: object) -> Artifact:
        """A peer's cost, as facts, and the files that it keeps. A program counts by its content."""
        described = [file_sha256(s) if isinstance(s, Path) and s.is_file() else str(s) for s in settings]
        recipe = Recipe(1, {"settings": described, "threads": self.threads, "processor": processor()}, {})
        return build(self.options.work / "peers", label, recipe, lambda folder: vars(measure(folder)))[0]

    def peer_cost(self, label: str, measure: Callable[[Path], Cost], *settings: object) -> Cost:
        """As `peer_once`, for a peer whose files are scratch."""

        def in_scratch(_: Path) -> Cost:
            with self.scratch() as folder:
                return measure(folder)

        return Cost(**self.peer_once(label, in_scratch, *settings).facts)

    def execute(
        self, *command: object, environment: Mapping[str, str] | None = None, watch_threads: bool = False
    ) -> Finished:
        words = list(map(str, command))
        limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(self.threads))
        with self.scratch() as folder:
            done = subprocess.run(
                [sys.executable, HERE / "meter.py", folder / "cost", str(watch_threads), *words],
                env={**os.environ, **limits, **(environment or {})},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if done.returncode:
                raise KorpuError(f"{shlex.join(words)} failed: {(done.stdout + done.stderr)[-1500:].strip()}")
            cost = json.loads((folder / "cost").read_bytes())
        return Finished(
            Cost(cost["seconds"], cost["peak"]), done.stderr + done.stdout, cost["threaded_seconds"]
        )

    def korpu(self, *arguments: object) -> Cost:
        return self.execute(*KORPU, *arguments, "--threads", self.threads).cost

    def ours(self, function: Callable[..., Facts], **arguments: Any) -> Cost:
        """Call a function that times its own work, and takes `threads`, in a process of its own."""
        return self._call(sys.executable, function, None, arguments)

    def peer(
        self, function: Callable[..., Facts], environment: Mapping[str, str] | None = None, **arguments: Any
    ) -> Cost:
        return self._call(self.options.peer_python, function, environment, arguments)

    def _call(
        self,
        python: str,
        function: Callable[..., Facts],
        environment: Mapping[str, str] | None,
        arguments: Facts,
    ) -> Cost:
        call = (
            function.__module__,
            function.__name__,
            json.dumps({**arguments, "threads": self.threads}, default=str),
        )
        done = self.execute(python, HERE / "worker.py", *call, environment=environment)
        return replace(done.cost, **json.loads(done.output.splitlines()[-1]))


def in_sequence(*costs: Cost, accuracy: str | None = None) -> Cost:
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak for cost in costs), accuracy)

"""An experiment's pipeline runs: the user's options with the protocol's on top."""

import argparse
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from korpu.lexicon.lexicon import Lexicon
from korpu.pipeline.artifacts import Artifact
from korpu.pipeline.options import Parser, run_name
from korpu.pipeline.run import Run
from korpu.pipeline.runner import add_pipeline_options, run_pipeline
from korpu.progress import say

SET_BY_PROTOCOL = (
    "help", "target", "name", "until", "method", "variant", "score_only", "no_report",
    "mapping", "normalise", "meemi", "retrieval", "copy", "strip_marks",
)  # fmt: skip
DATA_OPTIONS = (
    "work", "threads", "checkpoint_seconds", "corpus", "target_corpus", "vectors", "target_vectors",
    "dict", "test", "panlex", "sentences", "dump_date", "mirror", "seed",
)  # fmt: skip


@cache
def _pipeline_options() -> list[argparse.Action]:
    parser = Parser()
    add_pipeline_options(parser)
    return [action for action in parser._actions if action.dest not in SET_BY_PROTOCOL]


def add_shared_options(parser: argparse.ArgumentParser, name: str, without: Collection[str] = ()) -> None:
    """Every option of `korpu run` that the protocol leaves open."""
    parser.add_argument("--name", type=run_name, default=name, help=f"the tables' folder (default: {name})")
    group = parser.add_argument_group("passed on to every run")
    for action in _pipeline_options():
        if action.dest not in without:
            group._add_action(action)


def like_option(name: str) -> Any:
    """The checked type of one of `korpu run`'s options."""
    return next(action.type for action in _pipeline_options() if action.dest == name)


def _arguments(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        option = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{option}" if value else f"--no-{option}"
        elif value is not None:
            yield from (f"--{option}={item}" for item in (value if isinstance(value, list) else [value]))


@dataclass(frozen=True)
class Experiment:
    options: argparse.Namespace

    @property
    def folder(self) -> Path:
        return self.options.work / self.options.name

    @property
    def chosen(self) -> dict[str, Any]:
        """The pipeline options that the user changed."""
        return {
            action.dest: value
            for action in _pipeline_options()
            if (value := getattr(self.options, action.dest, action.default)) != action.default
        }

    def changed_settings(self) -> list[str]:
        """A departure from the paper, if the user changed how methods train or map."""
        changed = {name: value for name, value in self.chosen.items() if name not in DATA_OPTIONS}
        return [f"Settings other than the paper's: {' '.join(_arguments(changed))}."] if changed else []

    def run(self, source: str, target: str, variant: str, **protocol: Any) -> Run:
        name = f"{self.options.name}-{source}-{target}-{variant}"
        say(f"== {name}")
        values = self.chosen | protocol | {"target": target, "name": name, "variant": variant}
        return run_pipeline([source, *_arguments(values), "--score-only", "--no-report"])


def lexicon_artifact(run: Run) -> Artifact:
    return run.artifact(run.read("dictionaries")["lexicon"])


def lexicon_of(run: Run) -> Lexicon:
    return Lexicon.load(lexicon_artifact(run).path)


def token_facts(run: Run, side: str) -> dict[str, Any]:
    return run.artifact(run.read("tokenize")[side]["tokens"]).facts


def file_names(entries: list[dict[str, Any]]) -> str:
    """How a departure names the files of a fetch record."""
    names = [entry["name"] for entry in entries]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more files"

"""Fixtures and shorthands of the download tests. Every request goes to a loopback port."""

import importlib
import random

import pytest

from korpu.pipeline.options import Parser, add_run_options, run_from
from loopback import Services, no_network

TRAIN = [("su", "water"), ("kitab", "book"), ("dağ", "mountain")]
TEST = [("ev", "house")]


def random_articles(count, seed=0):
    """Text that compresses poorly: about 300 bytes an article."""
    generator = random.Random(seed)
    return [
        " ".join("".join(generator.choices("abcdefghijklmnop", k=6)) for _ in range(80)) + "."
        for _ in range(count)
    ]


class Workspace:
    """Runs stages in this process, in a work folder of its own."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.work, self._monkeypatch = folder, folder / "iş folder", monkeypatch
        self.pauses = []
        monkeypatch.chdir(folder)
        monkeypatch.setattr("korpu.sources.client.sleep", self.pauses.append)
        self.connect(no_network())

    def connect(self, environment):
        for name, value in environment.items():
            self._monkeypatch.setenv(name, value)

    def file(self, name, text="some words\n"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def own_corpora(self):
        return ["--corpus", self.file("source.txt"), "--target-corpus", self.file("target.txt")]

    def run(self, stage_files, source, *arguments):
        stages = [importlib.import_module(f"korpu.stages.{name}").STAGE for name in stage_files]
        parser = Parser()
        add_run_options(parser)
        for stage in stages:
            stage.add_options(parser.add_argument_group(stage.name))
        options = parser.parse_args(["--work", str(self.work), "--threads", "1", *map(str, arguments)])
        run = run_from(options, source)
        for stage in stages:
            if stage.check:
                stage.check(run, options)
        self.worked = any([stage.execute(run, options) for stage in stages])  # noqa: C419
        return run

    def fetch(self, source, *arguments):
        return self.run(["01_fetch"], source, *arguments).read("fetch")

    def content(self, entry):
        return (self.work / entry["path"]).read_bytes()

    def pairs(self, entry):
        return [tuple(line.split("\t")) for line in self.content(entry).decode().splitlines()]


@pytest.fixture
def space(tmp_path, monkeypatch):
    return Workspace(tmp_path, monkeypatch)


@pytest.fixture
def services(space):
    with Services() as running:
        space.connect(running.environment)
        yield running

"""What a finished run measured, gathered for the report and the closing summary. No model is loaded."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from korpu.evaluation.predictions import PREDICTIONS, Prediction, read_predictions
from korpu.evaluation.results import RESULTS, Row
from korpu.methods import DEFAULT_METHOD
from korpu.pipeline.artifacts import Artifact, Facts
from korpu.pipeline.run import SIDES, Run
from korpu.storage import read_json

SUBSETS = {
    "iv": "words in the vocabulary",
    "oov": "words outside the vocabulary",
    "iv-nonidentical": "in the vocabulary, spelled unlike their translation",
    "oov-nonidentical": "outside the vocabulary, spelled unlike their translation",
}


@dataclass(frozen=True, eq=False)
class Scores:
    """The results.json and predictions.jsonl in a folder."""

    folder: Path

    @cached_property
    def rows(self) -> list[Row]:
        return read_json(self.folder / RESULTS)

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(row["method"] for row in self.rows))

    def served(self, method: str) -> dict[str, Row]:
        """By subset, the rows that are scored the way the method's model answers."""
        rows = {row["subset"]: row for row in self.rows if row["method"] == method and row["served"]}
        return {subset: rows[subset] for subset in SUBSETS if subset in rows}

    def predictions(self, method: str) -> list[Prediction]:
        """The test words' outcomes behind `served`."""
        wanted = {(method, row["retrieval"], row["copy"]) for row in self.served(method).values()}
        return [item for item in self._predictions if (item.method, item.retrieval, item.copy) in wanted]

    @cached_property
    def _predictions(self) -> list[Prediction]:
        return read_predictions(self.folder / PREDICTIONS)


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Run
    scores: Scores

    @cached_property
    def method(self) -> str:
        """The method that `korpu translate` uses unless told otherwise."""
        methods = self.run.read("align")
        return DEFAULT_METHOD if DEFAULT_METHOD in methods else next(iter(methods))

    @cached_property
    def headline(self) -> dict[str, Row]:
        return self.scores.served(self.method)

    @cached_property
    def predictions(self) -> list[Prediction]:
        return self.scores.predictions(self.method)

    @cached_property
    def lexicon(self) -> Artifact:
        return self.run.artifact(self.run.read("dictionaries")["lexicon"])

    @cached_property
    def corpora(self) -> dict[str, Facts]:
        """The counts of each side that has a corpus, and whether its vectors are "pretrained"."""
        sides = self.run.read("tokenize")
        return {
            side: {
                **(self.run.artifact(sides[side]["tokens"]).facts if sides[side]["tokens"] else {}),
                "pretrained": bool(sides[side]["vectors"]),
            }
            for side in SIDES
        }

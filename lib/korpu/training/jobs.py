"""The training jobs that a method needs, each described before any of them runs."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from korpu.lexicon.lexicon import Pair, pair_ids
from korpu.lexicon.side import side_vocabulary
from korpu.pipeline.artifacts import Artifact, Facts, Recipe
from korpu.pipeline.run import SIDES, Record, Run
from korpu.storage import read_array
from korpu.text.corpus import Corpus
from korpu.training.settings import Training

FORMAT = 2
ROWS_PER_WORD = 2.5
"""About how many rows a word brings to a matrix with subwords, its own included."""
WORKING_BYTES = 500e6


@dataclass(frozen=True)
class Job:
    label: str
    recipe: Recipe
    make: Callable[[Path], Facts]
    memory: float = 0
    disk: float = 0
    """Estimates in bytes; that of disk includes the checkpoint and the models made from the vectors."""


@dataclass(frozen=True)
class Planner:
    run: Run
    tokenized: Record
    min_count: int
    checkpoint_seconds: float

    def tokens(self, side: str) -> Artifact:
        return self.run.artifact(self.tokenized[side]["tokens"])

    def monolingual(self, side: str, settings: Training) -> Job:
        code, tokens = self.run.language(side), self.tokens(side)

        def make(folder: Path) -> Facts:
            from korpu.training.checkpoint import checkpointing
            from korpu.training.trainers import skipgram

            with checkpointing(folder, self.checkpoint_seconds) as checkpoints:
                corpus = Corpus.load(tokens.path)
                embedding, loss = skipgram(f"{code} vectors", corpus, self.min_count, settings, checkpoints)
                embedding.save(folder)
            return {"loss": loss}

        recipe = self._recipe(settings, tokens=tokens.fingerprint)
        return Job(code, recipe, make, *self._footprint([tokens], settings))

    def joint(self, name: str, pairs: Sequence[Pair], settings: Training) -> Job:
        tokens = [self.tokens(side) for side in SIDES]
        corpora = [Corpus.load(artifact.path) for artifact in tokens]
        ids = pair_ids(pairs, *(corpus.vocabulary.at_least(self.min_count) for corpus in corpora))

        def make(folder: Path) -> Facts:
            from korpu.training.checkpoint import checkpointing
            from korpu.training.trainers import joint

            with checkpointing(folder, self.checkpoint_seconds) as checkpoints:
                embeddings, loss = joint(
                    f"{name} vectors", corpora, self.min_count, ids, settings, checkpoints
                )
                for side, embedding in zip(SIDES, embeddings, strict=True):
                    (folder / side).mkdir(exist_ok=True)
                    embedding.save(folder / side)
            return {"loss": loss}

        recipe = self._recipe(
            settings,
            tokens=[artifact.fingerprint for artifact in tokens],
            pairs=hashlib.sha256(np.unique(ids, axis=0).tobytes()).hexdigest(),
        )
        return Job(f"{self.run.source}-{self.run.target}", recipe, make, *self._footprint(tokens, settings))

    def words_only(self, side: str) -> Job:
        """Zero vectors, for a method that needs only the vocabulary."""

        def make(folder: Path) -> Facts:
            from korpu.training.embedding import Embedding

            vocabulary = side_vocabulary(self.run, self.tokenized[side], self.min_count)
            Embedding(vocabulary, np.zeros((len(vocabulary), 1), np.float32)).save(folder)
            return {}

        return Job(
            self.run.language(side), Recipe(FORMAT, {"min_count": self.min_count}, self.tokenized[side]), make
        )

    def _recipe(self, settings: Training, **inputs: object) -> Recipe:
        return Recipe(FORMAT, {**asdict(settings), "min_count": self.min_count}, inputs)

    def _footprint(self, tokens: Sequence[Artifact], settings: Training) -> tuple[float, float]:
        words = sum(
            int((read_array(artifact.path / "counts.npy") >= self.min_count).sum()) for artifact in tokens
        )
        rows = words * (ROWS_PER_WORD if settings.maxn else 1)
        matrices = 2 * settings.dim * (rows + (rows if settings.trainer == "joint" else words))
        vectors = 4 * settings.dim * words
        return matrices + vectors + WORKING_BYTES, 2 * matrices + 3 * vectors

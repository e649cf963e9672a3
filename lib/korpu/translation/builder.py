"""Assembling model folders from embeddings and a dictionary."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from korpu.alignment.projection import Projection
from korpu.alignment.recipes import Aligner
from korpu.alignment.space import Space
from korpu.errors import KorpuError
from korpu.evaluation.development import development_scores
from korpu.lexicon.lexicon import Pair, pair_ids
from korpu.lexicon.side import Side
from korpu.methods import Method
from korpu.pipeline.artifacts import MANIFEST, Facts
from korpu.pipeline.run import SIDES
from korpu.progress import say
from korpu.ranking.fitting import CROWD, Direction, Effort, fit_reranker, learn_knowledge, study
from korpu.ranking.profile import Profile
from korpu.ranking.reranker import Reranker
from korpu.storage import link_or_copy, load_arrays, save_arrays, write_lines
from korpu.training.embedding import Embedding
from korpu.translation.description import Description
from korpu.translation.rare import word_hashes

FORWARD_EFFORT = Effort(folds=5, known_words=10_000, unknown_words=5_000)
REVERSE_EFFORT = Effort(folds=3, known_words=3_000, unknown_words=500)
FEWEST_WORDS_TO_RERANK = 30


def flipped(pairs: Sequence[Pair]) -> list[Pair]:
    return [(target, source) for source, target in pairs]


@dataclass(frozen=True, eq=False)
class Builder:
    """Builds one method's models. Sequences hold the source side, then the target side."""

    name: str
    method: Method
    sides: Sequence[Side]
    vector_folders: Sequence[Path]
    seed: int

    def build_scored(self, folder: Path, pairs: Sequence[Pair], entries: Sequence[Pair]) -> Facts:
        """The model that is evaluated. It translates one way."""
        reranker, facts = self._train_reranker(pairs, reverse=False)
        self._write(folder, pairs, entries, [reranker])
        return facts

    def build_served(
        self, folder: Path, pairs: Sequence[Pair], entries: Sequence[Pair], scored: Path
    ) -> Facts:
        """The model that users get. It keeps the scored model's ranker, and learns the way back."""
        reused = SIDES[0] in Description.load(scored).reranked
        forward = load_arrays(scored / SIDES[0] / "reranker", Reranker) if reused else None
        backward, facts = self._train_reranker(flipped(pairs), reverse=True)
        self._write(folder, pairs, entries, [forward, backward])
        return facts

    @cached_property
    def _embeddings(self) -> list[Embedding]:
        return [Embedding.load(folder) for folder in self.vector_folders]

    @cached_property
    def _profiles(self) -> list[Profile]:
        return [Profile.of(embedding.vocabulary) for embedding in self._embeddings]

    @cached_property
    def _aligner(self) -> Aligner:
        widths = [embedding.vectors.shape[1] for embedding in self._embeddings]
        if widths[0] != widths[1] and self.method.alignment.mapping == "none":
            raise KorpuError(
                f"vectors of {widths[0]} and {widths[1]} dimensions need a map; choose a --mapping"
            )
        return Aligner(self._embeddings[0], self._embeddings[1], self.method.alignment, self.seed)

    def _fit_mapping(self, pairs: Sequence[Pair]) -> list[Projection]:
        return self._aligner.fit(pair_ids(pairs, *(embedding.vocabulary for embedding in self._embeddings)))

    def direction(self, reverse: bool) -> Direction:
        loose = self.sides[reverse].normaliser.loose
        if not reverse:
            return Direction(self._embeddings, self._profiles, self._fit_mapping, loose)
        return Direction(
            self._embeddings[::-1],
            self._profiles[::-1],
            lambda pairs: self._fit_mapping(flipped(pairs))[::-1],
            loose,
        )

    def _train_reranker(self, pairs: Sequence[Pair], reverse: bool) -> tuple[Reranker | None, Facts]:
        if self.method.retrieval != "rerank":
            return None, {}
        source, target = self.sides[::-1] if reverse else self.sides
        label = f"{self.name} ranker {source.code}-{target.code}"
        usable = {
            source.normaliser.loose(word)
            for word, translation in pairs
            if word != translation
            and word in source.vocabulary.index
            and translation in target.vocabulary.index
        }
        if len(usable) < FEWEST_WORDS_TO_RERANK:
            say(f"  {label}: needs {FEWEST_WORDS_TO_RERANK} translated corpus words; using CSLS instead")
            return None, {}
        effort = REVERSE_EFFORT if reverse else FORWARD_EFFORT
        studied = study(label, pairs, self.direction(reverse), effort, self.seed)
        reranker, trial = fit_reranker(studied, self.seed)
        return reranker, {"development": development_scores(studied.words, trial, pairs, source.vocabulary)}

    def _write(
        self,
        folder: Path,
        pairs: Sequence[Pair],
        entries: Sequence[Pair],
        rerankers: Sequence[Reranker | None],
    ) -> None:
        """`rerankers` has an item for each direction that the model serves."""
        spaces = [Space.of(*side) for side in zip(self._embeddings, self._fit_mapping(pairs), strict=True)]
        for origin in range(len(rerankers)):
            spaces[1 - origin].measure_crowding(
                spaces[origin], CROWD if self.method.retrieval == "rerank" else None
            )
        languages = {}
        for at, (name, side) in enumerate(zip(SIDES, self.sides, strict=True)):
            (place := folder / name).mkdir()
            for file in self.vector_folders[at].iterdir():
                if file.name != MANIFEST:
                    link_or_copy(file, place / file.name)
            spaces[at].save(place)
            write_lines(place / "entries.txt", (entry[at] for entry in entries))
            rare = (
                word
                for word in (side.corpus.words if side.corpus else [])
                if word not in side.vocabulary.index
            )
            np.save(place / "rare.npy", np.sort(word_hashes(rare)))
            if any(rerankers):
                save_arrays(place / "profile", self._profiles[at])
            letters = "".join(sorted(set("".join(side.vocabulary.words))))
            languages[name] = {
                "code": side.code,
                "orthography": asdict(side.normaliser.orthography),
                "letters": letters,
            }
        reranked = []
        for origin, reranker in enumerate(rerankers):
            if reranker:
                knowledge = learn_knowledge(
                    flipped(pairs) if origin else pairs, self.direction(bool(origin)), spaces[origin]
                )
                save_arrays(folder / SIDES[origin] / "reranker", replace(reranker, knowledge=knowledge))
                reranked.append(SIDES[origin])
        Description(
            self.name, self.method.retrieval, self.method.copy, len(rerankers) == 2, reranked, languages
        ).save(folder)

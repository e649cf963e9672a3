"""The object that `korpu.load` returns."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, overload

import numpy as np

from korpu.errors import KorpuError
from korpu.lexicon.variants import Variants
from korpu.storage import read_array, read_lines
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.translation.explanation import explain_word
from korpu.translation.model import Model
from korpu.translation.rare import among

Status = Literal["dictionary", "corpus", "unseen"]
LONGEST_QUERY = 200


@dataclass(frozen=True)
class Candidate:
    word: str
    score: float
    """1 for a dictionary entry. Otherwise a probability if the model is `calibrated`, else a similarity."""


@dataclass(frozen=True)
class Answer:
    word: str
    """As it was asked."""
    status: Status
    translations: list[Candidate]
    """Best first. Empty when there is no translation."""
    evidence: dict[str, list[str]] = field(default_factory=dict)


class Translator:
    """Translates from `source` into `target`. Each method takes one word or a list of words."""

    def __init__(self, folder: Path, reverse: bool = False) -> None:
        self._model = Model.load(folder, reverse)
        language, other = (self._model.description.languages[side] for side in self._model.sides)
        self.source: str = language["code"]
        self.target: str = other["code"]
        self.method: str = self._model.description.method
        self.normaliser = Normaliser(Orthography(**language["orthography"]))
        self._letters = set(language["letters"])

    def __repr__(self) -> str:
        return f"<korpu.Translator {self.source}-{self.target}, method {self.method}>"

    @property
    def calibrated(self) -> bool:
        """Whether scores are probabilities."""
        return self._model.retrieval == "rerank"

    @property
    def words(self) -> list[str]:
        """The source vocabulary, most frequent first."""
        return self._model.spaces[0].words

    @property
    def counts(self) -> np.ndarray:
        return self._model.spaces[0].embedding.vocabulary.counts

    @property
    def vectors(self) -> np.ndarray:
        """The unit vectors of `words` in the shared space."""
        return self._model.spaces[0].vectors

    def reversed(self) -> "Translator":
        return Translator(self._model.folder, not self._model.reverse)

    def look_up(self, word: str) -> list[str]:
        """The dictionary's own translations of a word."""
        return self._dictionary.get(self._headwords.best(self._clean(word)), [])

    @overload
    def translate(  # type: ignore[overload-overlap]
        self, words: str, k: int = ..., min_confidence: float = ..., explain: bool = ...
    ) -> Answer: ...
    @overload
    def translate(
        self, words: Iterable[str], k: int = ..., min_confidence: float = ..., explain: bool = ...
    ) -> list[Answer]: ...
    def translate(
        self, words: str | Iterable[str], k: int = 5, min_confidence: float = 0.0, explain: bool = False
    ) -> Answer | list[Answer]:
        """Up to k translations: the dictionary's if it has the word, otherwise the model's."""
        if isinstance(words, str):
            return self.translate([words], k, min_confidence, explain)[0]
        _check_count(k)
        if min_confidence and not self.calibrated:
            raise KorpuError(
                f"this {self.method} model gives no probabilities; leave the confidence threshold out"
            )
        model, asked = self._model, list(words)
        listed = [self.look_up(word) for word in asked]
        spellings = [self._spelling(word) for word in asked]
        wanted = list(
            {word: None for word, entry in zip(spellings, listed, strict=True) if word and not entry}
        )
        rankings = dict(zip(wanted, model.rank(wanted, k, model.retrieval), strict=True))
        vocabulary = model.spaces[0].embedding.vocabulary.index
        is_rare = among(
            [self._clean(word) for word in asked], read_array(model.folder / model.sides[0] / "rare.npy")
        )

        answers = []
        for word, spelling, entry, rare in zip(asked, spellings, listed, is_rare, strict=True):
            if entry:
                answers.append(Answer(word, "dictionary", [Candidate(text, 1.0) for text in entry[:k]]))
                continue
            ranking = rankings.get(spelling, [])
            if model.description.copy:
                ranking = model.with_copy(spelling, ranking, k)
            kept = [
                Candidate(*found) for found in ranking if not min_confidence or found[1] >= min_confidence
            ]
            evidence = explain_word(model, spelling) if explain and spelling else {}
            answers.append(
                Answer(word, "corpus" if rare or spelling in vocabulary else "unseen", kept, evidence)
            )
        return answers

    def vector(self, words: str | Iterable[str]) -> np.ndarray:
        """Unit vectors in the shared space: (dim,) or (n, dim). Zeros where nothing is known of a word."""
        if isinstance(words, str):
            return self.vector([words])[0]
        return self._model.spaces[0].lookup([self._spelling(word) for word in words])

    @overload
    def neighbours(self, words: str, k: int = ...) -> list[Candidate]: ...  # type: ignore[overload-overlap]
    @overload
    def neighbours(self, words: Iterable[str], k: int = ...) -> list[list[Candidate]]: ...
    def neighbours(self, words: str | Iterable[str], k: int = 10) -> list[Candidate] | list[list[Candidate]]:
        """The k nearest other words of the source language, with their cosines."""
        if isinstance(words, str):
            return self.neighbours([words], k)[0]
        _check_count(k)
        spellings = [self._spelling(word) for word in words]
        return [[Candidate(*found) for found in row] for row in self._model.neighbours(spellings, k)]

    def _clean(self, word: str) -> str:
        # Undecodable bytes of a command line arrive as surrogates, which cannot be hashed or stored.
        return " ".join(self.normaliser.normalise(word.encode(errors="replace").decode()).split())

    def _spelling(self, word: str) -> str:
        """What the model is asked: "" for a phrase, or for a word mostly of letters that it has never seen."""
        text = self._clean(word)
        if text in self._model.spaces[0].embedding.vocabulary.index:
            return text
        parts = self.normaliser.words(text)
        letters = "".join(parts)
        if (
            " " in text
            or len(text) > LONGEST_QUERY
            or 2 * sum(c in self._letters for c in letters) <= len(letters)
        ):
            return ""
        return self._variants.best(letters)

    @cached_property
    def _variants(self) -> Variants:
        return Variants(self._model.spaces[0].embedding.vocabulary.index, self.normaliser)

    @cached_property
    def _dictionary(self) -> dict[str, list[str]]:
        entries = defaultdict(list)
        columns = (read_lines(self._model.folder / side / "entries.txt") for side in self._model.sides)
        for word, translation in zip(*columns, strict=True):
            entries[word].append(translation)
        return dict(entries)

    @cached_property
    def _headwords(self) -> Variants:
        return Variants(self._dictionary, self.normaliser)


def _check_count(k: int) -> None:
    if k < 1:
        raise KorpuError(f"k must be at least 1, not {k}")

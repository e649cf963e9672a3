"""The object that `korpu.load` returns."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

import numpy as np

from korpu.errors import KorpuError
from korpu.pipeline.run import SIDES
from korpu.storage import damaged, read_array, read_lines
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.translation.description import DESCRIPTION, Description
from korpu.translation.explanation import explain_word
from korpu.translation.queries import KnownWords, is_written_in, readings, usual_letters
from korpu.translation.rare import among

if TYPE_CHECKING:
    from korpu.translation.model import Model

Status = Literal["dictionary", "corpus", "unseen"]
MOST_ANSWERS = 1000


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
        self.folder, self.is_reversed = folder.absolute(), reverse
        self._description = Description.load(folder)
        self._sides = SIDES[::-1] if reverse else SIDES
        self.method: str = self._description.method
        try:
            language, other = (self._description.languages[side] for side in self._sides)
            self.source: str = language["code"]
            self.target: str = other["code"]
            self.normaliser = Normaliser(Orthography(**language["orthography"]))
            self._letters: str = language["letters"]
        except (KeyError, TypeError) as error:
            raise damaged(folder / DESCRIPTION, "it does not describe two languages") from error
        if reverse and not self._description.reversible:
            self.model  # noqa: B018  (it refuses, and says why)

    def __repr__(self) -> str:
        return f"<korpu.Translator {self.source}-{self.target}, method {self.method}>"

    @cached_property
    def model(self) -> "Model":
        """The arrays behind the answers. Dictionary words need neither them nor Numba."""
        from korpu.translation.model import Model

        return Model.load(self.folder, self.is_reversed)

    @property
    def calibrated(self) -> bool:
        """Whether scores are probabilities."""
        return self._sides[0] in self._description.reranked

    @property
    def words(self) -> list[str]:
        """The source vocabulary, most frequent first."""
        return self.model.spaces[0].words

    @property
    def vectors(self) -> np.ndarray:
        """The unit vectors of `words` in the shared space."""
        return self.model.spaces[0].vectors

    def reversed(self) -> "Translator":
        return Translator(self.folder, not self.is_reversed)

    def look_up(self, word: str) -> list[str]:
        """The dictionary's own translations of a word."""
        listed = (self._dictionary[headword] for headword in self._headwords_of(word))
        return list(dict.fromkeys(translation for translations in listed for translation in translations))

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
        if not 0 <= min_confidence <= 1:
            raise KorpuError(f"the confidence threshold must be from 0 to 1, not {min_confidence}")
        if min_confidence and not self.calibrated:
            raise KorpuError(
                f"this {self.method} model gives no probabilities; leave the confidence threshold out"
            )
        asked, answers = list(words), {}
        for word in asked:
            if listed := self.look_up(word):
                evidence = {"dictionary": self._headwords_of(word)} if explain else {}
                answers[word] = Answer(word, "dictionary", [Candidate(t, 1.0) for t in listed[:k]], evidence)
        if rest := [word for word in dict.fromkeys(asked) if word not in answers]:
            answers |= {answer.word: answer for answer in self._guess(rest, k, min_confidence, explain)}
        return [answers[word] for word in asked]

    def vector(self, words: str | Iterable[str]) -> np.ndarray:
        """Unit vectors in the shared space: (dim,) or (n, dim). Zeros where nothing is known of a word."""
        if isinstance(words, str):
            return self.vector([words])[0]
        return self.model.spaces[0].lookup([self._spelling(word) for word in words])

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
        return [[Candidate(*found) for found in row] for row in self.model.neighbours(spellings, k)]

    def _guess(self, words: list[str], k: int, min_confidence: float, explain: bool) -> Iterable[Answer]:
        model, spellings = self.model, [self._spelling(word) for word in words]
        wanted = [spelling for spelling in dict.fromkeys(spellings) if spelling]
        rankings = dict(zip(wanted, model.rank(wanted, k, model.retrieval), strict=True))
        is_rare = among([readings(word, self.normaliser)[1] for word in words], self._rare_words)
        for word, spelling, rare in zip(words, spellings, is_rare, strict=True):
            ranking = rankings.get(spelling, [])
            if model.description.copy:
                ranking = model.with_copy(spelling, ranking, k)
            yield Answer(
                word,
                "corpus" if rare or spelling in model.spaces[0].embedding.vocabulary.index else "unseen",
                [Candidate(*found) for found in ranking if not min_confidence or found[1] >= min_confidence],
                explain_word(model, spelling) if explain and spelling else {},
            )

    def _headwords_of(self, word: str) -> list[str]:
        text, bare = readings(word, self.normaliser)
        return self._headwords.matches(text) or self._headwords.matches(bare)

    def _spelling(self, word: str) -> str:
        """What the model is asked: "" for a phrase, or for an unknown word in a foreign script."""
        text, bare = readings(word, self.normaliser)
        if known := self._vocabulary.matches(text) or self._vocabulary.matches(bare):
            return known[0]
        return bare if is_written_in(bare, self._usual_letters) else ""

    @cached_property
    def _vocabulary(self) -> KnownWords:
        return KnownWords(self.model.spaces[0].embedding.vocabulary.index, self.normaliser)

    @cached_property
    def _usual_letters(self) -> set[str]:
        return usual_letters(self._letters, self.model.spaces[0].embedding.vocabulary)

    @cached_property
    def _rare_words(self) -> np.ndarray:
        return read_array(self.folder / self._sides[0] / "rare.npy")

    @cached_property
    def _dictionary(self) -> dict[str, list[str]]:
        paths = [self.folder / side / "entries.txt" for side in self._sides]
        words, translations = map(read_lines, paths)
        if len(words) != len(translations):
            raise damaged(paths[len(words) > len(translations)], "it has lost some lines")
        entries = defaultdict(list)
        for word, translation in zip(words, translations, strict=True):
            entries[word].append(translation)
        return entries

    @cached_property
    def _headwords(self) -> KnownWords:
        return KnownWords(self._dictionary, self.normaliser)


def _check_count(k: int) -> None:
    if not 1 <= k <= MOST_ANSWERS:
        raise KorpuError(f"k must be from 1 to {MOST_ANSWERS:,}, not {k}")

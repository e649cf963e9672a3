"""Each test word's outcome, kept apart from the scores so that intervals and paired tests can be redone."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from korpu.evaluation.metrics import DEPTH, rank_of
from korpu.lexicon.lexicon import Lexicon
from korpu.storage import read_lines, reading, write_lines

if TYPE_CHECKING:
    from korpu.translation.model import Model

PREDICTIONS = "predictions.jsonl"
STEM_LETTERS = 4
"""A test word shares a stem with a training word if they begin with this many letters alike."""


@dataclass(frozen=True)
class Prediction:
    method: str
    retrieval: str
    copy: bool
    subset: str
    """Either "iv" or "oov"."""
    word: str
    count: int
    """In the source corpus; 0 under the minimum count."""
    new_stem: bool
    gold: list[str]
    translations: list[str]
    scores: list[float]
    rank: int


def predict(model: "Model", lexicon: Lexicon) -> Iterator[Prediction]:
    """By every retrieval that the model has, with and without COPY. The dictionary is not consulted."""
    method, vocabulary = model.description.method, model.spaces[0].embedding.vocabulary
    retrievals = ["cosine", "csls", *(["rerank"] if model.retrieval == "rerank" else [])]
    settings = [(retrieval, copy) for retrieval in retrievals for copy in (False, True)]
    if method == "copy":
        settings = [("cosine", True)]
    tests = [(subset, word, gold) for subset, words in lexicon.tests.items() for word, gold in words.items()]
    words = [word for _, word, _ in tests]
    rankings = {retrieval: model.rank(words, DEPTH, retrieval) for retrieval in dict(settings)}
    stems = {source[:STEM_LETTERS] for source, _ in lexicon.train}
    for retrieval, copy in settings:
        for (subset, word, gold), plain in zip(tests, rankings[retrieval], strict=True):
            ranking = model.with_copy(word, plain, DEPTH) if copy else plain
            translations = [translation for translation, _ in ranking]
            yield Prediction(
                method,
                retrieval,
                copy,
                subset,
                word,
                count=int(vocabulary.counts[vocabulary.index[word]]) if word in vocabulary.index else 0,
                new_stem=word[:STEM_LETTERS] not in stems,
                gold=gold,
                translations=translations,
                scores=[round(score, 4) for _, score in ranking],
                rank=rank_of(translations, gold),
            )


def write_predictions(path: Path, predictions: Iterable[Prediction]) -> None:
    write_lines(path, (json.dumps(vars(prediction), ensure_ascii=False) for prediction in predictions))


def read_predictions(path: Path) -> list[Prediction]:
    with reading(path):
        return [Prediction(**json.loads(line)) for line in read_lines(path)]

"""The rows of a drafted dictionary: the most frequent words that the dictionary lacks."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from korpu.errors import KorpuError
from korpu.formats.draft import DraftRow
from korpu.formats.vector_rows import pseudo_counts
from korpu.pipeline.artifacts import Artifact
from korpu.pipeline.run import Run
from korpu.progress import Progress, say
from korpu.text.sentences import read_sentences
from korpu.text.vocabulary import Vocabulary
from korpu.translation.examples import find_examples
from korpu.translation.translator import Translator

WORDS_AT_ONCE = 2048


def draft_rows(translator: Translator, count: int, k: int, min_confidence: float) -> list[DraftRow]:
    """With a threshold, a word whose best translation falls under it gives its place to the next."""
    text, vocabulary = _corpus(translator)
    lacking = (word for word in vocabulary.words if not translator.look_up(word))
    rows: list[DraftRow] = []
    with Progress("drafting", count, "word") as progress:
        while len(rows) < count and (words := list(islice(lacking, min(count, WORDS_AT_ONCE)))):
            found = list(islice(_rows(translator, words, vocabulary, k, min_confidence), count - len(rows)))
            rows += found
            progress.advance(len(found))
    if not text:
        say("  no example sentences: the corpus of this model is not in its work folder")
        return rows
    examples = find_examples((row.word for row in rows), _sentences(text, translator), translator.normaliser)
    return [row._replace(example=examples.get(row.word, "")) for row in rows]


def _rows(
    translator: Translator, words: list[str], vocabulary: Vocabulary, k: int, min_confidence: float
) -> Iterator[DraftRow]:
    for answer in translator.translate(words, k, min_confidence):
        frequency = int(vocabulary.counts[vocabulary.index[answer.word]])
        if answer.translations:
            best, *others = answer.translations
            yield DraftRow(answer.word, frequency, best.word, best.score, [o.word for o in others], "")
        elif not min_confidence:
            yield DraftRow(answer.word, frequency, "", 0.0, [], "")


def _sentences(text: Path, translator: Translator) -> Iterator[str]:
    with Progress("finding examples", None, "sentence") as progress:
        for sentence in read_sentences(text, translator.normaliser.orthography):
            progress.advance()
            yield sentence


def _without_pseudo_counts(vocabulary: Vocabulary) -> Vocabulary:
    """The counts that stand in for those of a vector file are no frequencies to show a reviewer."""
    size = len(vocabulary)
    if np.array_equal(vocabulary.counts, pseudo_counts(size)):
        return Vocabulary(vocabulary.words, np.zeros(size, np.int64))
    return vocabulary


def _corpus(translator: Translator) -> tuple[Path | None, Vocabulary]:
    """The clean text, if the model is still in its run, and the words to draft from."""
    model, home = translator.model, translator.folder.resolve().parent.parent
    side, vocabulary = model.sides[0], _without_pseudo_counts(model.spaces[0].embedding.vocabulary)
    codes = (translator.source, translator.target)
    run = Run(home.parent, home.name, *(codes[::-1] if translator.is_reversed else codes))
    try:
        # From the model's own inputs: the stage records may be those of a later run that failed.
        pair, inputs = f"{run.source}-{run.target}", Artifact(translator.folder).inputs
        tokenized = run.cached("lexicon", pair, inputs["lexicon"]).inputs["tokenize"][side]
        if not tokenized["tokens"]:
            return None, vocabulary
        tokens = run.artifact(tokenized["tokens"])
        if tokenized["vectors"]:
            # Pretrained vectors say nothing of which words this corpus uses.
            vocabulary = Vocabulary.load(tokens.path)
        return run.cached("text", translator.source, tokens.inputs["text"]).path / "text.txt", vocabulary
    except KorpuError:
        return None, vocabulary

"""The tokenized Turkish and English reference text: training on it, and scoring what was trained."""

import bz2
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np
from harness import Bench

from korpu.alignment.neighbours import crowding, nearest_by_csls
from korpu.alignment.recipes import Aligner
from korpu.evaluation.metrics import DEPTH, precision, rank_of
from korpu.lexicon.lexicon import Pair, pair_ids
from korpu.methods import METHODS
from korpu.pipeline.artifacts import Facts
from korpu.storage import read_lines, write_lines
from korpu.text.corpus import Corpus
from korpu.text.vocabulary import Vocabulary
from korpu.threads import set_thread_count
from korpu.training import trainers
from korpu.training.embedding import Embedding
from korpu.training.settings import Training

CODES = ("tr", "en")
MIN_COUNT = 5
WARM_UP_SENTENCES = 300


def first_lines(path: Path, words: int | None) -> Iterator[str]:
    """The non-empty lines of a .bz2 file, until they hold that many words."""
    read = 0
    with bz2.open(path, "rt", encoding="utf-8", newline="\n") as file:
        for line in filter(None, map(str.strip, file)):
            yield line
            if words and (read := read + line.count(" ") + 1) >= words:
                return


def read_pairs(path: Path) -> list[Pair]:
    return [(cells[0], cells[1]) for line in read_lines(path) if len(cells := line.split()) == 2]


def word_lists(bench: Bench) -> Path:
    """A folder of MUSE's lists: test.tsv, and without its words large.tsv and seed.tsv."""
    parts = {"test": ".5000-6500", "large": "", "seed": ".0-5000"}
    files = {name: bench.data(f"dictionaries/muse/tr-en{part}.txt") for name, part in parts.items()}

    def make(folder: Path) -> Facts:
        tested = {word for word, _ in read_pairs(files["test"])}
        for name, file in files.items():
            pairs = (pair for pair in read_pairs(file) if name == "test" or pair[0] not in tested)
            write_lines(folder / f"{name}.tsv", map("\t".join, pairs))
        return {}

    return bench.prepared("lists", make, *files.values()).path


def reference_text(bench: Bench, tokens: int) -> tuple[Path, int]:
    """A folder with tr.txt and en.txt, each about half of `tokens`, and their true total."""
    files = {code: bench.data(f"reference/{code}.txt.bz2") for code in CODES}

    def make(folder: Path) -> Facts:
        texts = {code: list(first_lines(file, tokens // 2)) for code, file in files.items()}
        for code, lines in texts.items():
            write_lines(folder / f"{code}.txt", lines)
        return {"tokens": sum(len(line.split()) for lines in texts.values() for line in lines)}

    text = bench.prepared("reference", make, tokens, *files.values())
    return text.path, text.facts["tokens"]


def corpus_of(lines: Sequence[str]) -> Corpus:
    """Split at spaces alone, as the peers do."""
    words, counts = zip(*Counter(word for line in lines for word in line.split()).most_common(), strict=True)
    vocabulary = Vocabulary(list(words), np.array(counts, np.int64))
    tokens = np.fromiter((vocabulary.index[word] for line in lines for word in line.split()), np.int32)
    return Corpus(vocabulary, tokens, np.cumsum([0, *(len(line.split()) for line in lines)], dtype=np.int64))


def settings_of(method: str, epochs: int) -> Training:
    training = METHODS[method].training
    assert training
    return replace(training, epochs=epochs)


def accuracy(method: str, embeddings: Sequence[Embedding], lists: Path) -> str:
    """By CSLS, after the method's own alignment. Ours and the peers' vectors all pass through here."""
    source, target = (embedding.vocabulary for embedding in embeddings)
    seeds = pair_ids(read_pairs(lists / "large.tsv"), source, target)
    projections = Aligner(embeddings[0], embeddings[1], METHODS[method].alignment, 0).fit(seeds)
    x, z = (projection.apply(side.vectors) for projection, side in zip(projections, embeddings, strict=True))
    gold: dict[int, set[str]] = {}
    for word, translation in pair_ids(read_pairs(lists / "test.tsv"), source, target).tolist():
        gold.setdefault(word, set()).add(target.words[translation])
    if not gold:
        return "no test word"
    found, _ = nearest_by_csls(x[list(gold)], z, crowding(z, x), DEPTH)
    answers = ([target.words[at] for at in row] for row in found)
    ranks = np.array([rank_of(*item) for item in zip(answers, gold.values(), strict=True)])
    return f"P@1 {precision(ranks):.1f}, P@10 {precision(ranks, 10):.1f} of {len(ranks):,}"


def _train(corpora: Sequence[Corpus], pairs: Sequence[Pair], settings: Training) -> list[Embedding]:
    if settings.trainer == "skipgram":
        return [trainers.skipgram("skip-gram", corpus, MIN_COUNT, settings)[0] for corpus in corpora]
    ids = pair_ids(pairs, *(corpus.vocabulary.at_least(MIN_COUNT) for corpus in corpora))
    return trainers.joint("joint", corpora, MIN_COUNT, ids, settings)[0]


def train_ours(method: str, epochs: int, text: str | Path, lists: str | Path, threads: int) -> Facts:
    """The seconds are those of the training loop alone, as for the peers."""
    set_thread_count(threads)
    texts = [read_lines(Path(text, f"{code}.txt")) for code in CODES]
    pairs, settings = read_pairs(Path(lists, "large.tsv")), settings_of(method, epochs)
    _train([corpus_of(lines[:WARM_UP_SENTENCES]) for lines in texts], pairs, replace(settings, epochs=1))
    loop: Callable[..., float] = trainers.run_batches
    spans = []

    def timed_loop(*arguments: Any, **named: Any) -> float:
        started, loss = perf_counter(), loop(*arguments, **named)
        spans.append(perf_counter() - started)
        return loss

    with patch.object(trainers, "run_batches", timed_loop):
        embeddings = _train(list(map(corpus_of, texts)), pairs, settings)
    return {"seconds": sum(spans), "accuracy": accuracy(method, embeddings, Path(lists))}

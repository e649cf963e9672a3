"""Seconds are those of the training loop alone: ours is timed inside, and the authors' programs while they
have training threads. Start-up, the vocabulary and writing vectors are left out on both sides; peak memory
covers the whole process, and ours its scoring too. The papers' settings, one epoch, a slice of the
reference text. Accuracy is by CSLS as trained, and near chance on a small slice.
"""

import os
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import Bench, Cost, Row, comparison
from inputs import load_vectors
from reference import (
    CODES,
    MIN_COUNT,
    accuracy,
    read_pairs,
    reference_text,
    settings_of,
    train_ours,
    word_lists,
)

from korpu.storage import read_lines, write_lines
from korpu.text.vocabulary import Vocabulary
from korpu.training.embedding import Embedding
from korpu.training.settings import Training


def write_authors_input(text: Path, lists: Path, folder: Path) -> None:
    """Both languages shuffled into one file, every word prefixed with its language."""
    lines = [
        " ".join(f"{code}_{word}" for word in line.split())
        for code in CODES
        for line in read_lines(text / f"{code}.txt")
    ]
    random.Random(0).shuffle(lines)
    write_lines(folder / "text", lines)
    write_lines(folder / "dictionary", (f"en_{en}\ttr_{tr}" for tr, en in read_pairs(lists / "large.tsv")))


def authors_language(stored: Embedding, code: str, settings: Training) -> Embedding:
    """The subword program writes rows, not words: `<en_word>`, and n-grams such as `en_<wo`."""
    index = stored.vocabulary.index
    before, after = (f"<{code}_", ">") if settings.maxn else (f"{code}_", "")
    words = [name.removeprefix(before).removesuffix(after) for name in index if name.startswith(before)]

    def vector(word: str) -> np.ndarray:
        wrapped, lengths = f"<{word}>", range(settings.minn, settings.maxn + 1)
        ngrams = (f"{code}_{wrapped[at : at + n]}" for n in lengths for at in range(len(wrapped) - n + 1))
        rows = [index[name] for name in (f"{before}{word}{after}", *ngrams) if name in index]
        return stored.vectors[rows].mean(axis=0)

    return Embedding(Vocabulary(words, np.ones(len(words), np.int64)), np.array(list(map(vector, words))))


def compare(bench: Bench, method: str, tokens: int, goal: int) -> Row:
    program, settings = bench.program(method), settings_of(method, epochs=1)
    (text, tokens), lists = reference_text(bench, tokens), word_lists(bench)
    flags = (
        f"-size {settings.dim} -window {settings.window} -iter {settings.epochs} "
        f"-negative {settings.negatives} -sample {settings.sample} -alpha {settings.lr} "
        f"-reg {settings.regulariser} -min-count {MIN_COUNT} "
        f"-cbow 1 -threads {bench.threads} -debug 0 -binary 1"
    )

    def authors(folder: Path) -> Cost:
        write_authors_input(text, lists, folder)
        files = "-train", folder / "text", "-dict", folder / "dictionary", "-outputn", folder / "vectors"
        done = bench.execute(program, *files, "-output", os.devnull, *flags.split(), watch_threads=True)
        stored = load_vectors(folder / "vectors")
        scored = accuracy(method, [authors_language(stored, code, settings) for code in CODES], lists)
        return replace(done.cost, seconds=done.threaded_seconds, accuracy=scored)

    theirs = bench.peer_cost(method, authors, program, text, flags)
    ours = bench.ours(train_ours, method=method, epochs=settings.epochs, text=text, lists=lists)
    return comparison(f"{method} training", f"{tokens:,} tokens", "the authors' program", ours, theirs, goal)


def hakimi(bench: Bench) -> Iterator[Row]:
    yield compare(bench, "hakimi", bench.pick(20_000, 150_000, 500_000), goal=75)


def duong(bench: Bench) -> Iterator[Row]:
    yield compare(bench, "duong", bench.pick(40_000, 1_000_000, 5_000_000), goal=5)

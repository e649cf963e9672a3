"""Inputs made from the real corpora: plain text, word ids and vector files."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import KORPU, ROOT, Bench
from reference import CODES, first_lines, reference_text

from korpu.formats.vectors import read_vectors, write_vectors
from korpu.pipeline.artifacts import Artifact, Facts
from korpu.storage import write_lines
from korpu.text.corpus import Corpus
from korpu.text.languages import Orthography, language
from korpu.text.normaliser import Normaliser
from korpu.text.tokenizer import tokenize
from korpu.training.embedding import Embedding
from korpu.training.settings import Training
from korpu.training.trainers import skipgram

MOST_VECTORS = 200_000
TINY_WORDS = 50_000
SAMPLE = ROOT / "data" / "sample"
SAMPLE_ARGUMENTS = (
    "az", "--corpus", SAMPLE / "az.xml.bz2", "--target-corpus", SAMPLE / "en.xml.bz2",
    "--dict", SAMPLE / "train.tsv", "--test", SAMPLE / "test.tsv", "--dim", 32, "--epochs", 2,
)  # fmt: skip


def compile_kernels(bench: Bench, *methods: str) -> None:
    """Numba compiles once after an install or an edit, which no timed process should pay for."""
    with bench.scratch() as work:
        chosen = (f"--method={method}" for method in methods)
        bench.execute(
            *KORPU, "run", *SAMPLE_ARGUMENTS, *chosen, "--work", work, "--no-report", "--score-only"
        )
        bench.execute(*KORPU, "export", work / "az-en", "--vectors", work / "vectors")
        load_vectors(work / "vectors" / "az.vec")


def plain_text(bench: Bench, code: str, words: int | None) -> Path:
    corpus = bench.data(f"corpora/{code}.txt.bz2")

    def make(folder: Path) -> Facts:
        write_lines(folder / "text.txt", first_lines(corpus, words))
        return {}

    return bench.prepared(f"text-{code}", make, corpus, words).path / "text.txt"


def tokenized(bench: Bench, code: str, words: int | None) -> Artifact:
    text = plain_text(bench, code, words)
    return bench.prepared(
        f"tokens-{code}", lambda folder: tokenize(text, language(code).orthography, None, folder), text
    )


def whole_corpus(bench: Bench, code: str) -> Artifact:
    return tokenized(bench, code, bench.pick(TINY_WORDS, None))


def training_text(bench: Bench, tokens: int | None) -> tuple[Path, int]:
    """That much reference text, or else the whole corpora in its form, since fastText does not tokenize."""
    if tokens:
        return reference_text(bench, tokens)
    sides = {code: whole_corpus(bench, code) for code in CODES}

    def make(folder: Path) -> Facts:
        for code, side in sides.items():
            corpus = Corpus.load(side.path)
            spans = map(slice, corpus.offsets[:-1], corpus.offsets[1:])
            spell = corpus.vocabulary.words.__getitem__
            write_lines(
                folder / f"{code}.txt", (" ".join(map(spell, corpus.tokens[s].tolist())) for s in spans)
            )
        return {}

    return bench.prepared("whole", make, sides).path, sum(side.facts["tokens"] for side in sides.values())


def trained(bench: Bench, code: str, words: int) -> tuple[list[str], np.ndarray]:
    """The most frequent words and their vectors, from one epoch with as low a minimum count as it takes."""
    tokens = whole_corpus(bench, code).path

    def make(folder: Path) -> Facts:
        corpus = Corpus.load(tokens)
        min_count = int(corpus.vocabulary.counts[:MOST_VECTORS][-1])
        embedding, _ = skipgram(f"{code} input vectors", corpus, min_count, Training(epochs=1))
        replace(embedding, ngrams=None).save(folder)
        return {}

    embedding = Embedding.load(bench.prepared(f"vectors-{code}", make, tokens).path)
    return embedding.vocabulary.words[:words], embedding.vectors[:words]


def vector_file(bench: Bench, code: str, words: int, binary: bool = False) -> Path:
    name = f"{code}.{'bin' if binary else 'vec'}"

    def make(folder: Path) -> Facts:
        write_vectors(folder / name, *trained(bench, code, words), binary)
        return {}

    return bench.prepared(f"file-{code}", make, whole_corpus(bench, code).path, words, name).path / name


def vector_files(bench: Bench, words: int) -> list[Path]:
    return [vector_file(bench, code, words) for code in CODES]


def load_vectors(path: str | os.PathLike[str], limit: int | None = None) -> Embedding:
    """With the words spelled as the file has them."""
    return read_vectors(Path(path), Normaliser(Orthography(keep_case=True)), limit)

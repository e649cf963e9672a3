"""fastText's defaults at 300 dimensions, on each language of the reference text, or at full size of the
whole corpora. Seconds are those of the training loop alone: ours and gensim's are timed inside, and
fastText's follow from the rate that it prints. Accuracy is by CSLS after korpu's vecmap, whoever trained the
vectors. The goal holds against the faster peer.
"""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import peers
from harness import Bench, Cost, Row, comparison, in_sequence
from inputs import load_vectors, training_text
from reference import CODES, MIN_COUNT, accuracy, settings_of, train_ours, word_lists

from korpu.pipeline.artifacts import Artifact
from korpu.storage import read_lines, write_text
from korpu.training.settings import Training

METHOD = "vecmap"
VECTORS, LOG = "words.vec", "log.txt"


def fasttext_run(bench: Bench, text: Path, settings: Training) -> Artifact:
    """The whole process's cost, its vectors, and its log. Its 2.4 GB model goes nowhere."""
    program = bench.program("fasttext")
    flags = (
        f"-dim {settings.dim} -ws {settings.window} -epoch {settings.epochs} -neg {settings.negatives} "
        f"-lr {settings.lr} -t {settings.sample} -minn {settings.minn} -maxn {settings.maxn} "
        f"-minCount {MIN_COUNT} -thread {bench.threads} -verbose 1"
    )

    def run(folder: Path) -> Cost:
        (model := (folder / VECTORS).with_suffix(".bin")).symlink_to(os.devnull)
        done = bench.execute(
            program, "skipgram", "-input", text, "-output", model.with_suffix(""), *flags.split()
        )
        model.unlink()
        write_text(folder / LOG, done.output)
        return done.cost

    return bench.peer_once("fasttext", run, program, text, flags)


def compare(bench: Bench, peer: str, identity: object, train: Callable[[Path, Path, Training], Cost]) -> Row:
    settings = settings_of(METHOD, epochs=bench.pick(1, 1, 2, 5))
    text, tokens = training_text(bench, bench.pick(60_000, 1_500_000, 5_000_000, None))
    lists = word_lists(bench)

    def both_languages(folder: Path) -> Cost:
        costs = [train(text / f"{code}.txt", folder / f"{code}.vec", settings) for code in CODES]
        embeddings = [load_vectors(folder / f"{code}.vec") for code in CODES]
        return in_sequence(*costs, accuracy=accuracy(METHOD, embeddings, lists))

    theirs = bench.peer_cost("skipgram", both_languages, identity, text, settings)
    ours = bench.ours(train_ours, method=METHOD, epochs=settings.epochs, text=text, lists=lists)
    return comparison("subword skip-gram", f"{tokens:,} tokens x {settings.epochs}", peer, ours, theirs, 8)


def fasttext(bench: Bench) -> Iterator[Row]:
    def train(text: Path, output: Path, settings: Training) -> Cost:
        run = fasttext_run(bench, text, settings)
        output.symlink_to(run.path / VECTORS)
        log = (run.path / LOG).read_text(encoding="utf-8")
        rate = bench.threads * int(re.findall(r"words/sec/thread: *(\d+)", log)[-1])
        # fastText counts each line's end as a token.
        tokens = sum(len(line.split()) + 1 for line in read_lines(text))
        return replace(Cost(**run.facts), seconds=tokens * settings.epochs / rate)

    yield compare(bench, "fastText", bench.program("fasttext"), train)


def gensim(bench: Bench) -> Iterator[Row]:
    def train(text: Path, output: Path, settings: Training) -> Cost:
        named = {
            "vector_size": settings.dim,
            "window": settings.window,
            "epochs": settings.epochs,
            "negative": settings.negatives,
            "alpha": settings.lr,
            "sample": settings.sample,
            "min_n": settings.minn,
            "max_n": settings.maxn,
            "ns_exponent": settings.noise_power,
            "min_count": MIN_COUNT,
        }
        return bench.peer(peers.gensim_skipgram, text=text, output=output, settings=named)

    yield compare(bench, version := bench.package("gensim"), version, train)

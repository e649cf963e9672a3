"""Generated text: the spellings of the Turkish and English corpora, and new inflections of them, drawn
independently at Zipf's frequencies, so that MUSE's lists serve as dictionaries. Scores on it mean nothing.
Each stage is a whole process, with one epoch; hakimi runs with --score-only, since refitting would repeat
its training. Growth is the time per token at full size over that at a tenth. Memory includes mapped files.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from harness import ROOT, Bench, Cost, Row, in_sequence, megabytes
from inputs import compile_kernels, whole_corpus
from reference import CODES, MIN_COUNT, word_lists

from korpu.methods import DEFAULT_METHOD
from korpu.pipeline.artifacts import Artifact, Facts
from korpu.pipeline.run import stage_file
from korpu.progress import say
from korpu.text.vocabulary import Vocabulary

ZIPF_OFFSET = 2.7
SENTENCE_TOKENS = 18
TOKENS_AT_ONCE = 2_000_000
WORD_BYTES = 32


def spellings_of(tokens: Path, count: int) -> list[bytes]:
    """The corpus's words, then as many as are lacking, each a real word with another's ending."""
    real = Vocabulary.load(tokens).words
    inflected = (word + other[-3:] for word, other in zip(real, reversed(real), strict=True))
    spellings = dict.fromkeys(map(str.encode, [*real, *inflected]))
    return [word for word in spellings if len(word) < WORD_BYTES][:count]


def write_zipf_text(path: Path, spellings: Sequence[bytes], tokens: int, seed: int) -> int:
    """Return how many words reach the minimum count."""
    random, size = np.random.default_rng(seed), len(spellings)
    # Each word twice, before a space and before a line's end, padded with the zeros that are then deleted.
    table = np.array([word + end for end in (b" ", b"\n") for word in spellings], f"S{WORD_BYTES}")
    counts = np.zeros(size, np.int64)
    with path.open("wb") as file:
        for start in range(0, tokens, TOKENS_AT_ONCE):
            rank_draws, end_draws = random.random((2, min(TOKENS_AT_ONCE, tokens - start)))
            ranks = ZIPF_OFFSET * ((1 + size / ZIPF_OFFSET) ** rank_draws - 1)
            ids = np.minimum(ranks.astype(np.int64), size - 1)
            counts += np.bincount(ids, minlength=size)
            file.write(table[ids + size * (end_draws < 1 / SENTENCE_TOKENS)].tobytes().translate(None, b"\0"))
    return int((counts >= MIN_COUNT).sum())


def generated(bench: Bench, tokens: int, words: int) -> Artifact:
    real = [whole_corpus(bench, code).path for code in CODES]

    def make(folder: Path) -> Facts:
        known = 0
        for seed, (code, source) in enumerate(zip(CODES, real, strict=True)):
            known += write_zipf_text(
                folder / f"{code}.txt", spellings_of(source, words // 2), tokens // 2, seed
            )
        return {"words": known}

    return bench.prepared("zipf", make, real, tokens, words)


def stage_costs(bench: Bench, text: Path, methods: Sequence[str]) -> dict[str, Cost]:
    lists = word_lists(bench)
    corpora = "--corpus", text / "tr.txt", "--target-corpus", text / "en.txt"
    with bench.scratch() as work:

        def stage(name: str, *arguments: object) -> Cost:
            script = ROOT / "stages" / f"{stage_file(name)}.py"
            cost = bench.execute(
                sys.executable, script, "tr", *arguments, "--work", work, "--threads", bench.threads
            ).cost
            say(f"  {name}: {cost.seconds:.1f} s, {megabytes(cost.peak):,} MB")
            return cost

        shared = {
            "fetch": stage("fetch", *corpora, "--dict", lists / "large.tsv", "--test", lists / "test.tsv")
        }
        shared |= {name: stage(name) for name in ("clean", "tokenize", "dictionaries")}
        costs = dict(shared)
        for method in methods:
            more = [] if method == DEFAULT_METHOD else ["--score-only"]
            own = {"train": stage("train", "--method", method, "--epochs", 1, *more)}
            own |= {name: stage(name) for name in ("align", "evaluate")}
            own["all seven stages"] = in_sequence(*shared.values(), *own.values())
            costs |= {f"{method}: {name}": cost for name, cost in own.items()}
    return costs


def stages(bench: Bench) -> Iterator[Row]:
    tokens, words = bench.pick((400_000, 10_000), (15_000_000, 200_000), (150_000_000, 600_000))
    methods = bench.options.scale_method or [DEFAULT_METHOD, "hakimi"]
    texts = [generated(bench, size, words) for size in (tokens // 10, tokens)]
    compile_kernels(bench, *methods)
    tenth, whole = (stage_costs(bench, text.path, methods) for text in texts)
    for name, cost in whole.items():
        yield {
            "Stage": name,
            "Tokens": tokens,
            "Words": texts[1].facts["words"],
            "Seconds": cost.seconds,
            "ns/token": 1e9 * cost.seconds / tokens,
            "MB": megabytes(cost.peak),
            "Tenth: words": texts[0].facts["words"],
            "Tenth: seconds": tenth[name].seconds,
            "Tenth: ns/token": 1e10 * tenth[name].seconds / tokens,
            "Tenth: MB": megabytes(tenth[name].peak),
            "Growth": cost.seconds / (10 * tenth[name].seconds),
        }

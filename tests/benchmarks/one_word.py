"""Whole processes, with their files in the page cache. korpu answers with its default method, built on the
two .vec files that gensim loads, for a word that is not in its dictionary; its time is the median of three.
"""

from collections.abc import Iterator
from pathlib import Path

import peers
from harness import Bench, Cost, Row, comparison
from inputs import trained, vector_files
from reference import read_pairs, word_lists


def translate(bench: Bench) -> Iterator[Row]:
    version, words = bench.package("gensim"), bench.pick(2_000, 20_000, 200_000)
    (source, target), lists = vector_files(bench, words), word_lists(bench)
    listed = {word for word, _ in read_pairs(lists / "seed.tsv")}
    word = next(word for word in trained(bench, "tr", words)[0][1000:] if word not in listed)

    def gensim(_: Path) -> Cost:
        return bench.peer(peers.gensim_translate, source=source, target=target, word=word)

    theirs = bench.peer_cost("translate", gensim, version, [source, target], word)
    work, name = bench.options.work / "runs", f"one-word-{words}"
    given = "--vectors", source, "--target-vectors", target, "--dict", lists / "seed.tsv"
    bench.korpu("run", "tr", *given, "--work", work, "--name", name, "--score-only", "--no-report")
    costs = [bench.korpu("translate", work / name, word) for _ in range(3)]
    ours = sorted(costs, key=lambda cost: cost.seconds)[1]
    yield comparison("one word translated", f"2 x {words:,} words", version, ours, theirs, 20)

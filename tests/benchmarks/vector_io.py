"""Seconds are those of the one call, on a file in the page cache, of 300 dimensions. korpu's include
normalising the words that it reads and flushing to disk what it writes; gensim writes more digits.
"""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import peers
from harness import Bench, Cost, Row, comparison
from inputs import load_vectors, vector_file

from korpu.formats.vectors import write_vectors
from korpu.pipeline.artifacts import Facts
from korpu.threads import set_thread_count


def our_read(path: str, threads: int) -> Facts:
    set_thread_count(threads)
    load_vectors(path, limit=10)
    started = perf_counter()
    load_vectors(path)
    return {"seconds": perf_counter() - started}


def our_write(binary: str, output: str, threads: int) -> Facts:
    set_thread_count(threads)
    embedding = load_vectors(binary)
    write_vectors(Path(output), embedding.vocabulary.words[:10], embedding.vectors[:10])
    started = perf_counter()
    write_vectors(Path(output), embedding.vocabulary.words, embedding.vectors)
    return {"seconds": perf_counter() - started}


def read_and_write(bench: Bench) -> Iterator[Row]:
    version, words = bench.package("gensim"), bench.pick(2_000, 20_000, 200_000)
    text, binary = vector_file(bench, "tr", words), vector_file(bench, "tr", words, binary=True)
    theirs = bench.peer_cost("read", lambda _: bench.peer(peers.gensim_read, path=text), version, [text])
    yield comparison(
        "reading a .vec", f"{words:,} words", version, bench.ours(our_read, path=text), theirs, 10
    )

    def gensim_write(folder: Path) -> Cost:
        return bench.peer(peers.gensim_write, binary=binary, output=folder / "out.vec")

    theirs = bench.peer_cost("write", gensim_write, version, [binary])
    with bench.scratch() as folder:
        ours = bench.ours(our_write, binary=binary, output=folder / "out.vec")
    yield comparison("writing a .vec", f"{words:,} words", version, ours, theirs, 5)

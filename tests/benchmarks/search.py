"""Turkish vectors, mapped, search the English ones. Seconds are those of the search alone; faiss has its
index already, and the OPENBLAS_CORETYPE that was fastest on a trial. Neighbours are the same if, rank by
rank, they are one word or tie to within float32's rounding.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
import peers
from harness import Bench, Cost, Row, comparison
from inputs import trained, whole_corpus
from reference import CODES, read_pairs, word_lists

from korpu.alignment.neighbours import nearest
from korpu.alignment.recipes import Aligner
from korpu.errors import KorpuError
from korpu.lexicon.lexicon import pair_ids
from korpu.methods import METHODS
from korpu.pipeline.artifacts import Facts
from korpu.text.vocabulary import Vocabulary
from korpu.threads import set_thread_count
from korpu.training.embedding import Embedding

K = 10
CORE_TYPES = ("SkylakeX", "Haswell", "")
TRIAL_QUERIES = 500
TIE = 1e-6


def search_input(bench: Bench, queries: int, targets: int) -> Path:
    def make(folder: Path) -> Facts:
        source, target = (
            Embedding(Vocabulary(words, np.ones(len(words), np.int64)), vectors)
            for words, vectors in (trained(bench, code, targets) for code in CODES)
        )
        pairs = pair_ids(read_pairs(word_lists(bench) / "seed.tsv"), source.vocabulary, target.vocabulary)
        projections = Aligner(source, target, METHODS["vecmap"].alignment, 0).fit(pairs)
        np.save(folder / "queries.npy", projections[0].apply(source.vectors[:queries]))
        np.save(folder / "targets.npy", projections[1].apply(target.vectors))
        return {}

    return bench.prepared("search", make, whole_corpus(bench, "en").path, queries, targets).path


def load(folder: str | Path) -> list[np.ndarray]:
    return [np.load(Path(folder, name)) for name in ("queries.npy", "targets.npy")]


def our_search(folder: str, output: str, threads: int) -> Facts:
    set_thread_count(threads)
    queries, targets = load(folder)
    nearest(queries[:50], targets, K)
    started, (ids, _) = perf_counter(), nearest(queries, targets, K)
    seconds = perf_counter() - started
    np.save(output, ids)
    return {"seconds": seconds}


def top_ten(bench: Bench) -> Iterator[Row]:
    version = bench.package("faiss-cpu")
    folder = search_input(bench, *bench.pick((200, 2_000), (4_000, 50_000), (10_000, 200_000)))

    def best_faiss(kept: Path) -> Cost:
        def search(core: str, limit: int | None) -> Cost:
            chosen = {"OPENBLAS_CORETYPE": core} if core else {}
            return bench.peer(
                peers.faiss_search, chosen, folder=folder, limit=limit, k=K, output=kept / "ids.npy"
            )

        trials = {}
        for core in CORE_TYPES:
            # A type that the processor lacks ends in an illegal instruction.
            with suppress(KorpuError):
                trials[core] = search(core, TRIAL_QUERIES).seconds
        best = min(trials, key=trials.__getitem__, default="")
        return replace(search(best, None), accuracy=f"exact; core type {best or 'unset'}")

    theirs = bench.peer_once("faiss", best_faiss, version, folder)
    with bench.scratch() as scratch:
        ours = bench.ours(our_search, folder=folder, output=scratch / "ids.npy")
        found = [np.load(place / "ids.npy") for place in (scratch, theirs.path)]
    queries, targets = load(folder)
    cosines = [np.einsum("qd,qkd->qk", queries, targets[ids], dtype=np.float64) for ids in found]
    same = int((np.abs(cosines[0] - cosines[1]) < TIE).all(axis=1).sum())
    ours = replace(ours, accuracy=f"same for {same:,} of {len(queries):,}")
    size = f"{len(queries):,} over {len(targets):,}"
    row = comparison("exact top-10", size, version, ours, Cost(**theirs.facts), 2)
    yield row if same == len(queries) else row | {"Met": "no"}

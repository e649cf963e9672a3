"""Whole processes, from an empty work folder, with MUSE's seed list; accuracy is each side's own P@1 by
CSLS. VecMap's CSLS is quadratic in the vocabulary, so only the full size has 200,000 words, and the whole
corpora. From corpora, korpu also trains its reranker, refits on all pairs and writes its report. Its
default takes more epochs on small corpora than fastText's five.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness import Bench, Cost, Row, comparison, in_sequence
from inputs import compile_kernels, training_text, vector_files
from reference import CODES, word_lists
from skipgram_training import VECTORS, fasttext_run

from korpu.evaluation.results import RESULTS
from korpu.storage import read_json
from korpu.training.settings import Training


def run_vecmap(bench: Bench, vectors: Sequence[Path], folder: Path) -> Cost:
    scripts, python, lists = bench.program("vecmap"), bench.options.peer_python, word_lists(bench)
    mapped = [folder / f"mapped-{code}.vec" for code in CODES]
    mapping = bench.execute(
        python, scripts / "map_embeddings.py", "--supervised", lists / "seed.tsv", *vectors, *mapped
    )
    scoring = bench.execute(
        python, scripts / "eval_translation.py", *mapped, "-d", lists / "test.tsv", "--retrieval", "csls"
    )
    score = float(re.findall(r"Accuracy: *([\d.]+)%", scoring.output)[-1])
    return in_sequence(mapping.cost, scoring.cost, accuracy=f"P@1 {score:.1f}")


def run_ours(bench: Bench, *arguments: object) -> Cost:
    lists = word_lists(bench)
    with bench.scratch() as work:
        dictionaries = "--dict", lists / "seed.tsv", "--test", lists / "test.tsv"
        cost = bench.korpu("run", "tr", *arguments, *dictionaries, "--work", work)
        rows = [
            row for row in read_json(work / "tr-en" / RESULTS) if row["subset"] == "iv" and not row["copy"]
        ]
    scores = {row["retrieval"]: row["p_at_1"] for row in rows}
    reranked = f"; reranked {scores['rerank']:.1f}" if "rerank" in scores else ""
    return replace(cost, accuracy=f"P@1 {scores['csls']:.1f}{reranked}")


def from_vectors(bench: Bench) -> Iterator[Row]:
    scripts, words = bench.program("vecmap"), bench.pick(7_000, 20_000, 100_000, 200_000)
    files = vector_files(bench, words)
    theirs = bench.peer_cost("vecmap", lambda folder: run_vecmap(bench, files, folder), scripts, files)
    compile_kernels(bench, "vecmap")
    given = "--vectors", files[0], "--target-vectors", files[1]
    ours = run_ours(bench, *given, "--method", "vecmap", "--score-only", "--no-report")
    yield comparison(".vec files to CSLS scores", f"2 x {words:,} words", "VecMap", ours, theirs, 8)


def from_corpora(bench: Bench) -> Iterator[Row]:
    scripts, settings = bench.program("vecmap"), Training()
    text, tokens = training_text(bench, bench.pick(40_000, 400_000, 5_000_000, None))
    runs = [fasttext_run(bench, text / f"{code}.txt", settings) for code in CODES]
    files = [run.path / VECTORS for run in runs]
    mapping = bench.peer_cost("vecmap", lambda folder: run_vecmap(bench, files, folder), scripts, files)
    theirs = in_sequence(*(Cost(**run.facts) for run in runs), mapping, accuracy=mapping.accuracy)
    compile_kernels(bench, "korpu")
    ours = run_ours(bench, "--corpus", text / "tr.txt", "--target-corpus", text / "en.txt")
    size = f"{tokens:,} tokens"
    yield comparison("corpora to evaluated default model", size, "fastText, then VecMap", ours, theirs, 4)

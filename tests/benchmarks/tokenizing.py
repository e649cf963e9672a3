"""From the English corpus as a text file to an array of lower-cased word ids on disk, without start-up.
sacremoses has as many processes as korpu has threads, and its peak memory is that of the largest. korpu
also splits sentences and sorts the vocabulary.
"""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import peers
from harness import Bench, Cost, Row, comparison
from inputs import SAMPLE, TINY_WORDS, plain_text

from korpu.pipeline.artifacts import Facts
from korpu.text.languages import language
from korpu.text.tokenizer import tokenize
from korpu.threads import set_thread_count


def our_ids(text: str, folder: str, threads: int) -> Facts:
    set_thread_count(threads)
    orthography = language("en").orthography
    tokenize(SAMPLE / "words.txt", orthography, None, Path(folder))
    started = perf_counter()
    tokenize(Path(text), orthography, None, Path(folder))
    return {"seconds": perf_counter() - started}


def text_to_ids(bench: Bench) -> Iterator[Row]:
    version = bench.package("sacremoses")
    text = plain_text(bench, "en", bench.pick(TINY_WORDS, 2_000_000, None))

    def moses(folder: Path) -> Cost:
        return bench.peer(peers.moses_ids, text=text, output=folder / "ids.npy")

    theirs = bench.peer_cost("sacremoses", moses, version, [text])
    with bench.scratch() as folder:
        ours = bench.ours(our_ids, text=text, folder=folder)
    size = f"{text.stat().st_size / 1e6:.1f} MB"
    yield comparison("clean text to word ids", size, version, ours, theirs, 20)

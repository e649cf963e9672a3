"""Clean text to a stored corpus of word ids.

Kernels find and number each block's runs of letters. Python sees each distinct run once, and asks the
normaliser for its words, so a corpus and a query can never be spelled differently.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, count
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from korpu.kernels.words import Alphabet, spell_sentences
from korpu.progress import Progress
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.text.run_table import RunTable
from korpu.text.sentences import alphabet_of, find_runs, read_blocks
from korpu.text.vocabulary import Vocabulary
from korpu.threads import parallel_map

MAX_SENTENCE_TOKENS = 1000


class _Block(NamedTuple):
    size: int
    distinct: np.ndarray
    """Each distinct run on a line; `ids` index them."""
    ids: np.ndarray
    opens: np.ndarray


def _scan(alphabet: Alphabet, block: bytes) -> _Block:
    text, runs = find_runs(block, alphabet)
    table = RunTable(len(runs.starts) // 4)
    ids = table.number(text, runs.starts, runs.stops)
    return _Block(len(block), table.listing, ids, runs.opens)


class _Speller:
    """Numbers words by first occurrence, and remembers the words of every run that it has met."""

    def __init__(self, normaliser: Normaliser) -> None:
        self.word_ids: dict[str, int] = defaultdict(count().__next__)
        self._normaliser = normaliser
        self._runs = RunTable()
        self._words, self._bounds = array("i"), array("q", [0])

    def sentences(self, block: _Block) -> tuple[np.ndarray, np.ndarray]:
        """The block's tokens and the length of each of its sentences."""
        known = len(self._runs.listing)
        ids = self._runs.number_lines(block.distinct)
        self._learn(self._runs.listing[known:].tobytes().decode())
        spans = np.frombuffer(self._bounds, np.int64)[ids[:, None] + (0, 1)]
        words = np.frombuffer(self._words, np.int32)
        size = int((spans[:, 1] - spans[:, 0]).take(block.ids).sum())
        tokens, lengths = np.empty(size, np.int32), np.empty(size, np.int16)
        _, sentences = spell_sentences(
            block.ids, block.opens, spans, words, MAX_SENTENCE_TOKENS, tokens, lengths
        )
        return tokens, lengths[:sentences].copy()

    def _learn(self, runs: str) -> None:
        sizes, words = [], []
        for run in self._normaliser.normalise(runs).split("\n")[:-1]:
            words += self._normaliser.split(run)
            sizes.append(len(self._words) + len(words))
        self._bounds.extend(sizes)
        self._words.extend(map(self.word_ids.__getitem__, words))


def tokenize(text: Path, orthography: Orthography, budget: int | None, folder: Path) -> dict[str, int]:
    """Write into `folder` what `Corpus.load` reads, with at most `budget` sentences; return its counts."""
    scratch_path = folder / "unsorted.bin"
    with scratch_path.open("w+b") as scratch:
        words, lengths = _number_words(text, orthography, scratch)
        kept = _even_sample([len(block) for block in lengths], budget)
        counts = np.zeros(len(words), np.int64)
        for tokens in _kept_tokens(scratch, lengths, kept):
            np.add.at(counts, tokens, 1)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ranks = np.zeros(len(words), np.int32)
        ranks[order] = np.arange(len(order))
        total = int(counts.sum())
        with (folder / "tokens.npy").open("wb") as file:
            header = {"descr": ranks.dtype.str, "fortran_order": False, "shape": (total,)}
            np.lib.format.write_array_header_1_0(file, header)
            for tokens in _kept_tokens(scratch, lengths, kept):
                file.write(ranks.take(tokens).data)
    scratch_path.unlink()
    sizes = np.concatenate([[0], *(block[mask] for block, mask in zip(lengths, kept, strict=True))])
    np.save(folder / "offsets.npy", np.cumsum(sizes, dtype=np.int64))
    Vocabulary([words[at] for at in order.tolist()], counts[order]).save(folder)
    read = sum(map(len, lengths))
    return {"tokens": total, "sentences": len(sizes) - 1, "words": len(order), "sentences_read": read}


def _number_words(
    text: Path, orthography: Orthography, scratch: BinaryIO
) -> tuple[list[str], list[np.ndarray]]:
    """Write the tokens to `scratch`; return the words that they index and each block's sentence lengths."""
    speller, lengths = _Speller(Normaliser(orthography)), []
    with Progress("tokenizing", text.stat().st_size, "B") as progress:
        for block in parallel_map(partial(_scan, alphabet_of(orthography)), read_blocks(text)):
            tokens, block_lengths = speller.sentences(block)
            scratch.write(tokens.data)
            lengths.append(block_lengths)
            progress.advance(block.size)
    return list(speller.word_ids), lengths


def _even_sample(sizes: list[int], budget: int | None) -> list[np.ndarray]:
    """For each block, a mask of its sentences, such that `budget` are kept at even steps over all blocks."""
    total = max(1, sum(sizes))
    wanted = min(budget or total, total)
    starts = accumulate(chain([0], sizes))
    return [
        np.arange(at, at + size) * wanted % total < wanted for at, size in zip(starts, sizes, strict=False)
    ]


def _kept_tokens(
    scratch: BinaryIO, lengths: list[np.ndarray], kept: list[np.ndarray]
) -> Iterator[np.ndarray]:
    scratch.seek(0)
    for block, mask in zip(lengths, kept, strict=True):
        tokens = np.frombuffer(scratch.read(4 * int(block.sum())), np.int32)
        yield tokens if mask.all() else tokens[np.repeat(mask, block)]

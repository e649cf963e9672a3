"""The training text as a numbered sequence of batches. Each depends only on the seed and its number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from korpu.kernels.objective import Batch
from korpu.kernels.sampling import Aliases, Text, draw_words, fill_aliases, subsample
from korpu.text.corpus import Corpus
from korpu.text.vocabulary import Vocabulary
from korpu.training.settings import Training

WORK_PER_BATCH = 300_000_000
"""Tokens times dimensions times terms. It keeps a batch well under a second, so Ctrl-C is prompt."""
FEWEST_BATCHES = 200
"""The rate falls once a batch."""
SENTENCES_IN_ORDER = {"skipgram": 500, "joint": 1}
"""Skip-gram reads a document's sentences together, as fastText does. Joint training mixes the languages."""


@dataclass(frozen=True, eq=False)
class Job:
    number: int
    sentences: np.ndarray
    tokens: int


def alias_table(weights: np.ndarray) -> Aliases:
    table = Aliases(weights / weights.mean(), np.empty(len(weights), np.int32))
    fill_aliases(table, np.empty(len(weights), np.int32))
    return table


def keep_probabilities(frequencies: np.ndarray, sample: float) -> np.ndarray:
    """word2vec's and fastText's subsampling. A threshold of 0 keeps everything."""
    if not sample:
        return np.ones(len(frequencies), np.float32)
    return (np.sqrt(sample / frequencies) + sample / frequencies).astype(np.float32)


class Batches:
    """Sentences of one or two languages, in a new order for each epoch."""

    def __init__(
        self, corpora: Sequence[Corpus], vocabularies: Sequence[Vocabulary], settings: Training, ring: int
    ) -> None:
        self._settings, self._ring = settings, ring
        counts = np.concatenate([vocabulary.counts for vocabulary in vocabularies])
        keep = keep_probabilities(counts / counts.sum(), settings.sample)
        firsts = np.cumsum([0, *map(len, vocabularies)]).tolist()
        self._texts = [
            Text(corpus.tokens, corpus.offsets, keep[first:end], first)
            for corpus, first, end in zip(corpora, firsts, firsts[1:], strict=False)
        ]
        self._noise = alias_table(counts**settings.noise_power)
        self._lengths = np.concatenate([np.diff(corpus.offsets) for corpus in corpora])
        self.epoch_tokens = int(self._lengths.sum())
        batch_tokens = WORK_PER_BATCH / (max(settings.dim, 100) * (ring + settings.window))
        self._per_epoch = int(max(self.epoch_tokens / batch_tokens, FEWEST_BATCHES / settings.epochs)) + 1
        self.count = self._per_epoch * settings.epochs

    def _order(self, epoch: int) -> np.ndarray:
        count, run = len(self._lengths), SENTENCES_IN_ORDER[self._settings.trainer]
        runs = np.random.default_rng([self._settings.seed, 1, epoch]).permutation(-(-count // run))
        order = (run * runs[:, None] + np.arange(run)).ravel()
        return order[order < count]

    def jobs(self, first: int) -> Iterator[Job]:
        for epoch in range(first // self._per_epoch, self._settings.epochs):
            order = self._order(epoch)
            ends = np.concatenate([[0], np.cumsum(self._lengths[order])])
            cuts = np.searchsorted(ends, np.linspace(0, self.epoch_tokens, self._per_epoch + 1))
            for part in range(max(0, first - epoch * self._per_epoch), self._per_epoch):
                start, stop = cuts[part], cuts[part + 1]
                yield Job(epoch * self._per_epoch + part, order[start:stop], int(ends[stop] - ends[start]))

    def draw(self, job: Job) -> Batch:
        settings = self._settings
        random = np.random.default_rng([settings.seed, 2, job.number])
        state = random.integers(2**64, size=1, dtype=np.uint64)
        tokens, bounds = np.empty(job.tokens, np.int32), np.empty(job.tokens // 2 + 1, np.int64)
        pieces = subsample(self._texts[0], self._texts[-1], job.sentences, state, tokens, bounds)
        kept = int(bounds[pieces])
        negatives = np.empty(self._ring + (kept - 1) * min(settings.fresh_negatives, self._ring), np.int32)
        draw_words(self._noise, state, negatives)
        radii = random.integers(1, settings.window + 1, kept, np.int32)
        rate = settings.lr * (1 - (job.number + 0.5) / self.count)
        return Batch(tokens[:kept], bounds[: pieces + 1], radii, negatives, rate)

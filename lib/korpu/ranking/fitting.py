"""Training a reranker.

The ranker must learn what evidence is worth for words that are not in the dictionary. So the dictionary's
words are split into folds, and each fold's features come from a mapping and look-ups that lack it.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from korpu.alignment.projection import Projection
from korpu.alignment.space import Space
from korpu.lexicon.lexicon import Pair
from korpu.progress import Progress
from korpu.ranking.evidence import CANDIDATES, Context, Evidence
from korpu.ranking.knowledge import Knowledge, terms_of
from korpu.ranking.network import Lists, Network, Schedule, each_item_loss, fit_network
from korpu.ranking.profile import Profile
from korpu.ranking.ranker import Trial, fit_ranker
from korpu.ranking.relatives import Pool, Terms, find_links, stacked
from korpu.ranking.reranker import WORDS_AT_ONCE, Reranker
from korpu.ranking.tables import NONE, joint_key
from korpu.threads import parallel_map, serial_blas
from korpu.training.embedding import Embedding

COMMON_WORDS = 50_000
CROWD = 20_000
"""Frequent source words among which a target's crowding is measured."""
JUDGE = Schedule(hidden=(24,), epochs=4, rate=0.01)
JUDGED_WORDS = 6_000
KIN = 0.3
"""The kinship above which two translations count as forms of one word."""


@dataclass(frozen=True)
class Effort:
    folds: int
    known_words: int
    """How many words of the vocabulary, and how many others, the ranker learns from at most."""
    unknown_words: int


@dataclass(frozen=True, eq=False)
class Direction:
    """Translation from the first of two languages into the second."""

    embeddings: Sequence[Embedding]
    profiles: Sequence[Profile]
    fit_mapping: Callable[[Sequence[Pair]], Sequence[Projection]]
    loose: Callable[[str], str]


@dataclass(frozen=True, eq=False)
class Headwords:
    """A dictionary's source words that have a translation in the target vocabulary."""

    words: list[str]
    raw_vectors: np.ndarray
    pairs: np.ndarray
    """(n, 2): a position in `words` and a target id."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], direction: Direction) -> "Headwords":
        source, targets = direction.embeddings[0], direction.embeddings[1].vocabulary.index
        places: dict[str, int] = {}
        ids = [(places.setdefault(s, len(places)), targets[t]) for s, t in pairs if t in targets]
        return cls(list(places), source.lookup(list(places)), np.array(ids, np.int64).reshape(-1, 2))

    def terms(self, space: Space, profile: Profile) -> Terms:
        return terms_of(self.words, space.projection.apply(self.raw_vectors), profile)

    def knowledge(self, terms: Terms, visible: np.ndarray, direction: Direction) -> Knowledge:
        pairs = self.pairs[visible[self.pairs[:, 0]]]
        pairs[:, 0] = (np.cumsum(visible) - 1)[pairs[:, 0]]
        return Knowledge.fit(terms.take(visible), pairs, *direction.profiles)

    def translates(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        listed = joint_key(self.pairs[:, 0].astype(np.uint64), self.pairs[:, 1])
        return np.isin(joint_key(rows.astype(np.uint64), targets), listed)


def learn_knowledge(pairs: Sequence[Pair], direction: Direction, source_space: Space) -> Knowledge:
    headwords = Headwords.of(pairs, direction)
    terms = headwords.terms(source_space, direction.profiles[0])
    return headwords.knowledge(terms, np.ones(len(headwords.words), bool), direction)


@dataclass(frozen=True, eq=False)
class Study:
    """The development words with their candidates, and the context of the last fold."""

    words: list[str]
    lists: Lists
    feature_names: list[str]
    context: Context


def study(label: str, pairs: Sequence[Pair], direction: Direction, effort: Effort, seed: int) -> Study:
    headwords = Headwords.of(pairs, direction)
    folds = _deal(headwords.words, direction, effort)
    studied = np.concatenate(folds)
    lists, done = None, 0
    with Progress(label, len(studied), " words") as progress:
        for hidden, terms, context in _contexts(pairs, headwords, folds, direction, seed):
            batches = np.array_split(hidden, min(len(hidden), 2 * -(-len(hidden) // (2 * WORDS_AT_ONCE))))
            with serial_blas():
                described = list(parallel_map(partial(_describe, context), map(terms.take, batches)))
            for rows, (names, features, candidates) in zip(batches, described, strict=True):
                if lists is None:
                    shape = len(studied), CANDIDATES
                    lists = Lists(np.empty((*shape, len(names)), np.float32), *np.empty((2, *shape), bool))
                part = slice(done, done + len(rows))
                lists.features[part], lists.present[part] = features, candidates != NONE
                lists.labels[part] = headwords.translates(rows[:, None], candidates)
                done = part.stop
                progress.advance(len(rows))
    assert lists
    return Study([headwords.words[row] for row in studied], lists, names, context)


def fit_reranker(studied: Study, seed: int) -> tuple[Reranker, Trial]:
    """The reranker's knowledge lacks the last fold; `learn_knowledge` gives it the whole dictionary."""
    ranker, trial = fit_ranker(studied.lists, np.random.default_rng(seed))
    context = studied.context
    return Reranker(
        context.common, context.knowledge, context.judge, np.array(studied.feature_names), ranker
    ), trial


def _contexts(
    pairs: Sequence[Pair], headwords: Headwords, folds: list[np.ndarray], direction: Direction, seed: int
) -> Iterator[tuple[np.ndarray, Terms, Context]]:
    """Each fold's rows, all headwords in a space fitted without them, and a context that lacks them."""
    source, target = direction.profiles
    common = Pool.of(source.spellings.take(slice(COMMON_WORDS)), source.frequencies[:COMMON_WORDS])
    judge = None
    for hidden in folds:
        visible = np.ones(len(headwords.words), bool)
        visible[hidden] = False
        hidden_words = {headwords.words[row] for row in hidden}
        projections = direction.fit_mapping([pair for pair in pairs if pair[0] not in hidden_words])
        source_space = Space.of(direction.embeddings[0], projections[0], max(COMMON_WORDS, CROWD))
        target_space = Space.of(direction.embeddings[1], projections[1])
        target_space.measure_crowding(source_space, CROWD)
        terms = headwords.terms(source_space, source)
        knowledge = headwords.knowledge(terms, visible, direction)
        judge = judge or _fit_judge(knowledge, source, target, np.random.default_rng(seed))
        yield hidden, terms, Context(source_space, target_space, source, target, common, knowledge, judge)


def _describe(context: Context, words: Terms) -> tuple[list[str], np.ndarray, np.ndarray]:
    evidence = Evidence(words, context)
    features = evidence.features()
    return list(features), stacked(list(features.values())), evidence.candidates


def _deal(words: list[str], direction: Direction, effort: Effort) -> list[np.ndarray]:
    """Choose the words to learn from and deal them into folds. Spellings of one word stay together."""
    vocabulary = direction.embeddings[0].vocabulary.index
    keys, groups = np.unique(
        [zlib.crc32(direction.loose(word).encode()) for word in words], return_inverse=True
    )
    known = np.bincount(groups, [word in vocabulary for word in words], len(keys)) > 0
    chosen = np.concatenate(
        [np.flatnonzero(known)[: effort.known_words], np.flatnonzero(~known)[: effort.unknown_words]]
    )
    return [np.flatnonzero(np.isin(groups, chosen[fold :: effort.folds])) for fold in range(effort.folds)]


def _fit_judge(
    knowledge: Knowledge, source: Profile, target: Profile, random: np.random.Generator
) -> Network:
    """Learn which look-alike or nearby headwords have translations akin to a word's own."""
    rows = random.permutation(len(knowledge.vectors))[:JUDGED_WORDS]
    pool = knowledge.headwords
    words = Terms(pool.forwards.spellings, knowledge.vectors, pool.frequencies).take(rows)
    links = find_links(words, pool, knowledge.vectors, source.morphology)
    own, theirs = knowledge.translations[rows, None, :4, None], knowledge.translations[links.ids, None, :4]
    akin = target.morphology.kinship(target.spellings, own, theirs).max(axis=(2, 3)) > KIN
    return fit_network(
        Lists(links.features, links.ids != NONE, akin), np.arange(len(rows)), each_item_loss, JUDGE, random
    )

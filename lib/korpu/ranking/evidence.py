"""Candidate translations for a batch of words, and the features by which the ranker judges each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from korpu.alignment.neighbours import nearest, nearest_by_csls, products, unit
from korpu.alignment.space import Space
from korpu.ranking.knowledge import Knowledge, target_traits
from korpu.ranking.network import Network
from korpu.ranking.profile import Profile
from korpu.ranking.relatives import Links, Pool, Terms, find_links
from korpu.ranking.tables import NONE, distinct, heaviest

CANDIDATES = 96
BY_VECTOR = 40
BY_SPELLING = 14
RELATIVES = 10
ANALOGOUS = 5
HINTS = 16
HINTS_INFLECTED = 8
BY_FORM = 24
BY_HINT_VECTOR = 16
CONTRASTED = (
    "csls",
    "family",
    "hinted_vector",
    "local",
    "hint",
    "kin",
    "stem_spelling",
    "spelling",
    "back_cosine",
)
"""Features that are also given as the gap to the word's best candidate."""
Features = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Context:
    """All that one direction of translation consults."""

    source_space: Space
    target_space: Space
    source: Profile
    target: Profile
    common: Pool
    """The most frequent source words."""
    knowledge: Knowledge
    judge: Network
    """Tells how likely a relative is to share a word's meaning."""


class Evidence:
    """Each list has a row for every word. Hints are the translations of a word's relatives."""

    def __init__(self, words: Terms, context: Context) -> None:
        self.words, self.context = words, context
        self.rows = words.spellings.rows
        self.target, self.knowledge = context.target, context.knowledge
        self.target_vectors = context.target_space.vectors
        assert context.target_space.crowding is not None
        self.crowding = context.target_space.crowding

        links = self._links(self.knowledge.headwords, self.knowledge.vectors)
        self.relatives, self.relatedness = links.strongest(context.judge, RELATIVES)
        self.hints, self.hint_weights = heaviest(
            *self.knowledge.votes(self.relatives, self.relatedness), HINTS
        )
        self.hinted_vector = _weighted_mean(self.target_vectors, self.hints, self.hint_weights**2)

        self.peers = np.where(links.cosines > 0, links.neighbours, NONE)
        self.peer_weights = np.maximum(links.cosines, 0) ** 6
        self.local, self.local_weights = heaviest(*self.knowledge.votes(self.peers, self.peer_weights), 24)
        self.local_vector = _weighted_mean(self.target_vectors, self.local, self.local_weights)
        self.family_vector = self._family_vector()
        self.itself = self.target.index.find(words.spellings)[:, None]

    def _links(self, pool: Pool, vectors: np.ndarray) -> Links:
        return find_links(self.words, pool, vectors, self.context.source.morphology)

    def _family_vector(self) -> np.ndarray:
        """The word's vector averaged with those of its other forms, which may be far more frequent."""
        common, vectors = self.context.common, self.context.source_space.vectors
        forms, strengths = self._links(common, vectors[: len(common.frequencies)]).strongest(
            self.context.judge, 12
        )
        weights = strengths * np.exp(common.frequencies[forms] / 3)
        own = self.words.vectors * np.exp(self.words.frequencies / 3)[:, None]
        return unit(own + np.einsum("nk,nkd->nd", weights, vectors[forms]))

    def similar_spellings(self) -> np.ndarray:
        count, morphology = min(BY_SPELLING, len(self.crowding)), self.context.source.morphology
        return self.knowledge.transliteration.search(self.words.spellings, morphology, self.target, count)

    def spelling_odds(self, targets: np.ndarray) -> np.ndarray:
        morphology = self.context.source.morphology
        return self.knowledge.transliteration.score(self.words.spellings, morphology, self.target, targets)

    @cached_property
    def candidates(self) -> np.ndarray:
        doubt = np.minimum(1, self.hint_weights[:, :1])
        blend = unit(self.family_vector + 0.3 * self.local_vector + 0.3 * doubt * self.hinted_vector)
        by_vector = nearest_by_csls(blend, self.target_vectors, self.crowding, BY_VECTOR)[0]
        by_vector[~blend.any(axis=1)] = NONE
        by_hint = nearest(unit(self.hinted_vector + self.family_vector), self.target_vectors, BY_HINT_VECTOR)[
            0
        ]
        by_spelling = self.similar_spellings()
        lists = [self.itself, by_vector, by_spelling, self.hints, by_hint, self.local[:, :10]]
        return distinct([*lists, self._other_forms(by_vector, by_spelling)], CANDIDATES)

    def _other_forms(self, by_vector: np.ndarray, by_spelling: np.ndarray) -> np.ndarray:
        """Inflections and derivations of the strongest candidates, favouring endings that suit the word's."""
        seeds = np.concatenate(
            [self.hints[:, :HINTS_INFLECTED], by_vector[:, :2], by_spelling[:, :1]], axis=1
        )
        weights = np.full(seeds.shape, 0.15, np.float32)
        weights[:, :HINTS_INFLECTED] = self.hint_weights[:, :HINTS_INFLECTED]
        forms = np.where(seeds[..., None] == NONE, NONE, self.target.forms[seeds])
        strengths = weights[..., None] * self.target.form_strengths[seeds]
        forms, strengths = heaviest(forms, strengths, 2 * BY_FORM)
        fit = self.knowledge.agreements[0].log_ratio(self.words.spellings, self.target.endings[forms])
        return heaviest(forms, strengths * np.exp(fit / 2), BY_FORM)[0]

    def features(self) -> Features:
        """Named "kind.feature". Each broadcasts to (words, candidates)."""
        kinds = {
            "vectors": self._vectors(),
            "neighbours": self._neighbours(),
            "stems": self._hints(),
            "spelling": self._spelling(),
            "endings": self._endings(),
            "reverse": self._reverse(),
            "frequency": self._frequency(),
        }
        features = {}
        for kind, members in kinds.items():
            for name, values in members.items():
                features[f"{kind}.{name}"] = values
                if name in CONTRASTED:
                    best = np.where(self.candidates == NONE, -np.inf, values).max(axis=1, keepdims=True)
                    features[f"{kind}.{name}_gap"] = values - best
        return features

    def _cosines(self, vectors: np.ndarray) -> np.ndarray:
        return products(vectors, self.rows, self.target_vectors, self.candidates)

    def _vectors(self) -> Features:
        cosine, crowding = self._cosines(self.words.vectors), self.crowding[self.candidates]
        family = 2 * self._cosines(self.family_vector) - crowding
        bases = self.target.bases[self.candidates]
        return {
            "cosine": cosine,
            "csls": 2 * cosine - crowding,
            "family": family,
            "family_rank": np.log1p(np.argsort(np.argsort(-family))),
            "base_csls": 2 * products(self.family_vector, self.rows, self.target_vectors, bases)
            - self.crowding[bases],
        }

    def _neighbours(self) -> Features:
        """How the headwords nearest by vector are translated."""
        return {
            "local": self._cosines(self.local_vector),
            "local_votes": np.sqrt(self._weight_among(self.local, self.local_weights)),
            "local_strength": np.sqrt(self.peer_weights.max(axis=1, keepdims=True)),
        }

    def _weight_among(self, ids: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return ((self.candidates[:, :, None] == ids[:, None, :]) * weights[:, None, :]).sum(axis=2)

    def _hints(self) -> Features:
        weights = self.hint_weights[:, None, :]
        pairs = self.candidates[:, :, None], self.hints[:, None, :]
        kinship = self.target.morphology.kinship(self.target.spellings, *pairs)
        cosines = products(self.target_vectors, pairs[0], self.target_vectors, pairs[1])
        closest = self.knowledge.votes(self.relatives[:, :1], self.relatedness[:, :1])[0][:, 0]
        spellings = self.words.spellings
        stems = spellings.shared(
            self.rows, self.knowledge.headwords.forwards.spellings, self.relatives[:, :1]
        )
        relatives, strongest = self.relatives[:, :ANALOGOUS], self.relatedness[:, :ANALOGOUS]
        analogies = self.knowledge.analogies.support(
            (spellings, self.knowledge.headwords.forwards.spellings, self.target.spellings),
            self.candidates,
            relatives,
            self.knowledge.votes(relatives, strongest)[0],
        )
        return {
            "hint": np.sqrt(self._weight_among(self.hints, self.hint_weights)),
            "closest_hint": self._weight_among(closest, (closest != NONE) * self.relatedness[:, :1]),
            "kin": np.sqrt((kinship * weights).sum(axis=2)),
            "best_kin": (kinship * np.sqrt(weights)).max(axis=2),
            "hint_cosine": (cosines * np.sqrt(weights)).max(axis=2),
            "hint_cosines": (np.maximum(cosines, 0) ** 3 * weights).sum(axis=2),
            "hinted_vector": self._cosines(self.hinted_vector),
            "analogy": np.sqrt((analogies * strongest[:, None, :, None]).sum(axis=(2, 3))),
            "best_analogy": np.sqrt(analogies.max(axis=(2, 3))),
            "relatedness": self.relatedness[:, :1],
            "hint_strength": np.sqrt(self.hint_weights[:, :1]),
            "relative_stem": stems / spellings.lengths[:, None],
        }

    def _spelling(self) -> Features:
        spellings, knowledge = self.words.spellings, self.knowledge
        scores = self.spelling_odds(self.candidates)
        length, lengths = spellings.lengths[:, None], self.target.spellings.lengths[self.candidates]
        shared = spellings.shared(self.rows, self.target.spellings, self.candidates)
        peer_weights = self.peer_weights / (self.peer_weights.sum(axis=1, keepdims=True) + 1e-9)
        return {
            "spelling": np.maximum(scores[..., 0], -12),
            "stem_spelling": np.maximum(scores[..., 1], -12),
            "beginning": scores[..., 2],
            "spelling_per_letter": np.maximum(scores[..., 0] / lengths, -3),
            "identical": self.candidates == self.itself,
            "shared_of_word": shared / length,
            "shared_of_candidate": shared / lengths,
            "length": np.log(length),
            "candidate_length": np.log(lengths),
            "in_target": self.itself != NONE,
            "peers_unchanged": (knowledge.unchanged[self.peers] * peer_weights).sum(axis=1, keepdims=True),
            "relatives_unchanged": (knowledge.unchanged[self.relatives] * self.relatedness).max(
                axis=1, keepdims=True
            ),
        }

    def _endings(self) -> Features:
        traits = target_traits(self.target, self.candidates)
        fits = (
            agreement.log_ratio(self.words.spellings, trait)
            for agreement, trait in zip(self.knowledge.agreements, traits, strict=True)
        )
        return {"is_derived": traits[0] != 0} | {f"fit_{number}": fit for number, fit in enumerate(fits)}

    def _reverse(self) -> Features:
        """What the candidate already translates, and how like the word that is."""
        knowledge, spellings = self.knowledge, self.words.spellings
        headwords = knowledge.headwords_of[self.candidates]
        listed = headwords != NONE
        rows, others = np.nonzero(listed)[0], headwords[listed]
        cosines, stems = np.zeros((2, *headwords.shape), np.float32)
        cosines[listed] = products(self.words.vectors, rows, knowledge.vectors, others)
        stems[listed] = spellings.shared(rows, knowledge.headwords.forwards.spellings, others)
        first = headwords[..., 0]
        return {
            "headwords": np.log1p(knowledge.headword_counts[self.candidates]),
            "is_listed": listed[..., 0],
            "base_headwords": np.log1p(knowledge.headword_counts[self.target.bases[self.candidates]]),
            "listed_unchanged": listed[..., 0] & knowledge.unchanged[first],
            "back_cosine": cosines.max(axis=2),
            "back_mean_cosine": cosines.sum(axis=2) / np.maximum(1, listed.sum(axis=2)),
            "back_stem": stems.max(axis=2) / spellings.lengths[:, None],
            "back_frequency": np.where(listed, knowledge.headwords.frequencies[headwords], 0).max(axis=2),
        }

    def _frequency(self) -> Features:
        source, own = self.context.source, self.words.frequencies[:, None]
        frequency = self.target.frequencies[self.candidates]
        in_source = source.index.numbers.get(self.target.spellings.keys(self.candidates), NONE)
        return {
            "frequency": own,
            "in_vocabulary": own > 0,
            "candidate_frequency": frequency,
            "base_frequency": self.target.frequencies[self.target.bases[self.candidates]],
            "candidate_in_source": np.where(in_source == NONE, 0, source.frequencies[in_source]),
            "frequency_in_target": np.where(self.itself == NONE, 0, self.target.frequencies[self.itself]),
        }


def _weighted_mean(vectors: np.ndarray, ids: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return unit(np.einsum("nk,nkd->nd", weights, vectors[ids]))

"""What the ranker knows about one language before it sees a dictionary."""

from dataclasses import dataclass

import numpy as np

from korpu.kernels.spelling import LETTERS, Words
from korpu.ranking.morphology import Morphology
from korpu.ranking.spellings import LONGEST, Index, Spellings
from korpu.ranking.tables import NONE, Table, distinct, padded_lists
from korpu.text.vocabulary import Vocabulary
from korpu.threads import for_each_slice

RARE_LETTER = LETTERS - 1
BOUNDARY = LETTERS
FORMS = 12
PARADIGM_ENDINGS = 6
FORM_REACH = 16


@dataclass(frozen=True, eq=False)
class Profile:
    index: Index
    frequencies: np.ndarray
    """Each word's log count."""
    morphology: Morphology
    bases: np.ndarray
    endings: np.ndarray
    paradigms: np.ndarray
    """A bit for each of the commonest endings that the word takes, which hints at its part of speech."""
    forms: np.ndarray
    """Each word's likeliest other forms, and their kinship with it."""
    form_strengths: np.ndarray
    alphabet: np.ndarray
    """The code points of the commonest letters."""
    coded: np.ndarray
    """Each word as positions in the alphabet."""
    chance: np.ndarray
    """`chance[w, j]` is the log probability of word w's first j letters, by letter trigrams."""
    overlaps: np.ndarray
    """How many letters each word, in alphabetical order, shares with the one before."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Profile":
        spellings = Spellings.of(vocabulary.words)
        index, morphology = Index.of(spellings), Morphology.of(spellings)
        letters, uses = np.unique(spellings.letters[spellings.letters > 0], return_counts=True)
        alphabet = letters[np.argsort(-uses, kind="stable")[:RARE_LETTER]]
        coded = Table.numbering(alphabet).get(spellings.letters, RARE_LETTER).astype(np.uint8)
        overlaps = spellings.shared(index.order, spellings, np.roll(index.order, 1))
        overlaps[0] = 0
        frequencies = np.log(vocabulary.counts).astype(np.float32)
        chance = _trigram_chances(coded, spellings.lengths)
        bases, endings = morphology.analyse(index)
        forms, strengths = _forms(index, morphology, bases, frequencies)
        return cls(
            index,
            frequencies,
            morphology,
            bases,
            endings,
            _paradigms(bases, endings),
            forms,
            strengths,
            alphabet,
            coded,
            chance,
            overlaps,
        )

    @property
    def spellings(self) -> Spellings:
        return self.index.spellings

    def as_targets(self, rows: np.ndarray | slice = slice(None)) -> Words:
        return Words(self.coded[rows], self.spellings.lengths[rows])


def _paradigms(bases: np.ndarray, endings: np.ndarray) -> np.ndarray:
    kinds, uses = np.unique(endings[endings != 0], return_counts=True)
    paradigms = np.zeros(len(bases), np.uint64)
    for bit, ending in enumerate(kinds[np.argsort(-uses, kind="stable")[:PARADIGM_ENDINGS]]):
        paradigms[bases[endings == ending]] |= np.uint64(1 << bit)
    return paradigms


def _forms(
    index: Index, morphology: Morphology, bases: np.ndarray, frequencies: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    spellings = index.spellings
    forms, strengths = np.empty((len(bases), FORMS), np.int32), np.empty((len(bases), FORMS), np.float32)

    extended = np.flatnonzero(bases != np.arange(len(bases)))
    derived = padded_lists(bases[extended], extended, len(bases), FORMS)

    def fill(part: slice) -> None:
        rows, base = spellings.rows[part], bases[part, None]
        around = index.around(spellings.take(part), FORM_REACH)
        others = distinct([base, derived[part], derived[bases[part]], around], 3 * FORM_REACH)
        kinship = morphology.kinship(spellings, rows, others) * (others != rows)
        kinship *= np.minimum(1, frequencies[others] / 6)
        order = np.argsort(-kinship, kind="stable")[:, :FORMS]
        strengths[part] = np.take_along_axis(kinship, order, 1)
        forms[part] = np.where(strengths[part] > 0, np.take_along_axis(others, order, 1), NONE)

    for_each_slice(fill, len(bases), 8192)
    return forms, strengths


def _trigram_chances(coded: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    size, places = LETTERS + 1, np.arange(LONGEST + 1)
    letters = np.pad(coded, ((0, 0), (2, 1)), constant_values=BOUNDARY).astype(np.int32)
    letters[:, 2:][places >= lengths[:, None]] = BOUNDARY
    trigrams = (letters[:, :-2] * size + letters[:, 1:-1]) * size + letters[:, 2:]
    counts = np.bincount(trigrams[places <= lengths[:, None]], minlength=size**3).reshape(size, size, size)
    probability = np.full(size, 1 / size)
    for level in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        probability = (level + 20 * probability) / (level.sum(axis=-1, keepdims=True) + 20)
    steps = np.log(probability).astype(np.float32).ravel()[trigrams]
    chance = np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))
    # A whole word's probability includes that of ending there.
    chance[np.arange(len(coded)), lengths] = chance[np.arange(len(coded)), lengths + 1]
    return np.ascontiguousarray(chance[:, :-1])

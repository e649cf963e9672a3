"""Four-part analogies from a dictionary: as kitab is to kitablar, so book is to books."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korpu.ranking.spellings import Index, Spellings
from korpu.ranking.tables import NONE, Table, joint_key

ALPHABETICAL_REACH = 6
TRANSLATIONS_COMPARED = 4
SHORTEST_STEM = 2


def changes(
    words: Spellings, rows: np.ndarray, others: Spellings, other_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether two words share a stem, and a key for the change of ending that leads from one to the other."""
    rows, other_rows = np.broadcast_arrays(rows, other_rows)
    stems = words.shared(rows, others, other_rows)
    related = (stems >= SHORTEST_STEM) & (rows != NONE) & (other_rows != NONE)
    keys, stems = np.zeros(related.shape, np.uint64), stems[related]
    keys[related] = joint_key(words.keys(rows[related], stems), others.keys(other_rows[related], stems))
    return related, keys


@dataclass(frozen=True, eq=False)
class Analogies:
    source_changes: Table
    together: Table
    """How often a change between two headwords comes with a change between their translations."""

    @classmethod
    def fit(cls, headwords: Index, translations: np.ndarray, targets: Spellings) -> "Analogies":
        words = headwords.spellings
        others = headwords.around(words, ALPHABETICAL_REACH)
        related, keys = changes(words, words.rows, words, np.where(others == words.rows, NONE, others))
        # A change seen once can vouch for nothing, and most are.
        source_changes = Table.counting(keys[related], least=2)
        related &= source_changes.get(keys) > 0
        own = translations[np.nonzero(related)[0], :TRANSLATIONS_COMPARED, None]
        akin, target_keys = changes(
            targets, own, targets, translations[others[related], None, :TRANSLATIONS_COMPARED]
        )
        return cls(source_changes, Table.counting(joint_key(keys[related][:, None, None], target_keys)[akin]))

    def support(
        self,
        spellings: Sequence[Spellings],
        candidates: np.ndarray,
        relatives: np.ndarray,
        translations: np.ndarray,
    ) -> np.ndarray:
        """(words, candidates, relatives, translations): how usual each analogy is, from 0 to about 1.

        `spellings` are those of the words, of the headwords and of the target vocabulary.
        """
        words, headwords, targets = spellings
        related, keys = changes(words, words.rows, headwords, relatives)
        theirs = np.where(related[..., None], translations[..., :TRANSLATIONS_COMPARED], NONE)
        akin, target_keys = changes(targets, candidates[:, :, None, None], targets, theirs[:, None])
        word, _, relative, _ = np.nonzero(akin)
        support = np.zeros(akin.shape, np.float32)
        seen = self.together.get(joint_key(keys[word, relative], target_keys[akin]))
        support[akin] = seen / (self.source_changes.get(keys)[word, relative] + 3)
        return support

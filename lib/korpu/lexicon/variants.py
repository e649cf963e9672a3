"""Spellings of one word that differ in optional marks, such as Yoruba's tones."""

from collections.abc import Collection
from functools import cached_property

from korpu.text.normaliser import Normaliser


class Variants:
    """Two spellings are compatible when they share a loose key and one of them has no optional marks.

    Two differently marked spellings are different words. `words` are normalised, most frequent first,
    and quick to search, as a vocabulary's `index` is.
    """

    def __init__(self, words: Collection[str], normaliser: Normaliser) -> None:
        self._words, self._loose = words, normaliser.loose

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for word in self._words:
            spellings.setdefault(self._loose(word), []).append(word)
        return spellings

    def compatible(self, word: str) -> list[str]:
        """The known spellings that `word` may stand for, itself included, most frequent first."""
        key = self._loose(word)
        return [known for known in self._by_key.get(key, ()) if word == key or known in (word, key)]

    def best(self, word: str) -> str:
        """The word itself if it is known or has no variant, else its most frequent variant."""
        return word if word in self._words else next(iter(self.compatible(word)), word)

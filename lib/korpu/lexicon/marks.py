"""Linking dictionary spellings to a corpus that writes its optional marks differently."""

from collections.abc import Iterable
from dataclasses import dataclass

from korpu.lexicon.side import Side

# Turkish, whose circumflex is optional, measures under 0.01, and Yoruba about 0.4.
DISAGREEMENT_THRESHOLD = 0.1


def disagreement(words: Iterable[str], side: Side) -> float:
    """The mean share of a dictionary word's occurrences that the corpus spells with other marks."""
    shares = [
        1 - side.frequencies.get(word, 0.0) / sum(side.frequencies[variant] for variant in variants)
        for word in sorted(set(words))
        if (variants := side.variants.compatible(word))
    ]
    return sum(shares) / len(shares) if shares else 0.0


@dataclass(frozen=True)
class Linker:
    side: Side
    disagreement: float

    @property
    def links_all(self) -> bool:
        return self.disagreement >= DISAGREEMENT_THRESHOLD

    def spellings(self, word: str) -> list[str]:
        """The corpus's spelling, then the vocabulary's other variants if marks are unreliable."""
        best = self.side.variants.best(word)
        others = self.side.variants.compatible(word) if self.links_all else []
        return [best, *(other for other in others if other != best and other in self.side.vocabulary.index)]

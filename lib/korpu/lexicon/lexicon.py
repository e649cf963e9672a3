"""What the dictionaries stage hands over: pairs to learn from, entries to serve, words to test on."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from korpu.storage import read_json, write_json
from korpu.text.vocabulary import Vocabulary

Pair = tuple[str, str]
Gold = dict[str, list[str]]
_PAIR_LISTS = ("train", "final", "entries")


@dataclass(frozen=True)
class Lexicon:
    train: list[Pair]
    """Single words in the corpus's spellings, less every test word. A word may be outside the vocabulary."""
    final: list[Pair]
    """The same for the users' model: only the words of a test dictionary that they named stay out."""
    entries: list[Pair]
    """Dictionary answers, as the dictionaries spell them, phrases included; reviewed draft rows first."""
    tests: dict[str, Gold]
    """For "iv" and "oov": each test word's translations in the target vocabulary."""

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", vars(self))

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        stored = read_json(folder / "lexicon.json")
        pairs = {name: [(source, target) for source, target in stored[name]] for name in _PAIR_LISTS}
        return cls(**pairs, tests=stored["tests"])


def pair_ids(pairs: Iterable[Pair], source: Vocabulary, target: Vocabulary) -> np.ndarray:
    """The (n, 2) word ids of the pairs that are in both vocabularies."""
    known = [(source.index[s], target.index[t]) for s, t in pairs if s in source.index and t in target.index]
    return np.array(known, np.int64).reshape(-1, 2)

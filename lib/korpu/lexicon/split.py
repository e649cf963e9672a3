"""From entries to a lexicon: the test sets, and the pairs that training may see."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from korpu.lexicon.entries import Entry
from korpu.lexicon.lexicon import Gold, Lexicon, Pair
from korpu.lexicon.marks import Linker, disagreement
from korpu.lexicon.side import Side
from korpu.pipeline.artifacts import Facts

HELD_OUT_SHARE = 0.2
RARE_SHARE = 0.25


@dataclass(frozen=True)
class SplitSettings:
    seed: int = 0
    max_words: int | None = None
    test_named: bool = False


def draw(purpose: str, word: str) -> float:
    """A number in [0, 1) that depends on no other word, so adding entries moves none."""
    return int.from_bytes(hashlib.sha256(f"{purpose}\n{word}".encode()).digest()[:6]) / 2**48


def identical_spellings(source: Side, target: Side) -> list[Entry]:
    return [Entry(word, word) for word in source.vocabulary.words if word in target.vocabulary.index]


class Splitter:
    """`test` is None when there is no test dictionary. With no `training`, equal spellings stand in."""

    def __init__(
        self,
        training: list[Entry],
        test: list[Entry] | None,
        source: Side,
        target: Side,
        settings: SplitSettings,
    ) -> None:
        self._source, self._target, self._settings, self._test = source, target, settings, test
        training = [entry for entry in training if entry.target]
        self._identical_seed = not training
        self._read = training or identical_spellings(source, target)
        self._entries = list(dict.fromkeys(self._read))
        self._key = source.normaliser.loose
        self._reviewed_keys = {self._key(entry.source) for entry in training if entry.reviewed}
        self._single = {
            entry
            for entry in self._entries + (test or [])
            if source.is_word(entry.source) and target.is_word(entry.target)
        }
        # Measured without the test dictionary, which must have no say in what is learned.
        self._source_links = Linker(source, disagreement((entry.source for entry in training), source))
        self._target_links = Linker(target, disagreement((entry.target for entry in training), target))

    def split(self) -> tuple[Lexicon, Facts]:
        known = [] if self._identical_seed else self._entries
        tested = self._test if self._test is not None else self._held_out(known)
        in_vocabulary = self._source.vocabulary.index
        iv = {word: gold for word, gold in self._gold(tested).items() if word in in_vocabulary}
        oov = {
            word: gold for word, gold in self._gold(tested + known).items() if self._is_rare_test_word(word)
        }

        tested_keys = {self._key(entry.source) for entry in tested}
        hidden = tested_keys | set(map(self._key, oov))
        named = tested_keys if self._settings.test_named else set()
        trainable = self._draw_words(
            [entry for entry in self._entries if self._key(entry.source) not in hidden]
        )
        kept, put_back = set(trainable), hidden - named
        final = [entry for entry in self._entries if entry in kept or self._key(entry.source) in put_back]
        served = [entry for entry in known if entry.reviewed] + (final if known else [])
        lexicon = Lexicon(
            self._pairs(trainable),
            self._pairs(final),
            list(dict.fromkeys((entry.source, entry.target) for entry in served)),
            {"iv": iv, "oov": oov},
        )
        words = {self._source.variants.best(entry.source) for entry in tested} | set(oov)
        return lexicon, {
            "pairs": self._count(hidden, kept),
            "test": {
                "words": len(words),
                "iv": len(iv),
                "oov": len(oov),
                "left_out": len(words) - len(iv) - len(oov),
                "origin": self._origin(),
            },
            "marks": {
                name: {"disagreement": round(links.disagreement, 3), "all_variants": links.links_all}
                for name, links in (("source", self._source_links), ("target", self._target_links))
            },
            "identical_seed": self._identical_seed,
        }

    def _origin(self) -> str:
        return "held-out" if self._test is None else "named" if self._settings.test_named else "fetched"

    def _held_out(self, entries: list[Entry]) -> list[Entry]:
        return [
            entry
            for entry in entries
            if self._source.variants.best(entry.source) in self._source.vocabulary.index
            and (key := self._key(entry.source)) not in self._reviewed_keys
            and draw(f"held out {self._settings.seed}", key) < HELD_OUT_SHARE
        ]

    def _is_rare_test_word(self, word: str) -> bool:
        """The seed plays no part, so that runs which draw different training words share one test set."""
        key = self._key(word)
        return (
            self._source.is_rare(word) and key not in self._reviewed_keys and draw("rare", key) < RARE_SHARE
        )

    def _gold(self, entries: list[Entry]) -> Gold:
        gold: dict[str, dict[str, None]] = {}
        for entry in entries:
            for translation in self._target_links.spellings(entry.target) if entry in self._single else ():
                if translation in self._target.vocabulary.index:
                    gold.setdefault(self._source.variants.best(entry.source), {})[translation] = None
        return {word: list(translations) for word, translations in gold.items()}

    def _draw_words(self, entries: list[Entry]) -> list[Entry]:
        """Keep `max_words` source words, and reviewed rows. A smaller draw is part of every larger one."""
        if self._settings.max_words is None:
            return entries
        words = {entry.source for entry in entries if entry in self._single}
        ranked = sorted(words, key=lambda word: draw(f"kept {self._settings.seed}", word))
        drawn = set(ranked[: self._settings.max_words])
        return [entry for entry in entries if entry.source in drawn or entry.reviewed]

    def _links(self, entry: Entry) -> list[Pair]:
        return list(
            product(self._source_links.spellings(entry.source), self._target_links.spellings(entry.target))
        )

    def _pairs(self, entries: Iterable[Entry]) -> list[Pair]:
        return list(
            dict.fromkeys(pair for entry in entries if entry in self._single for pair in self._links(entry))
        )

    def _count(self, hidden: set[str], kept: set[Entry]) -> Facts:
        """Each pair read has one fate; `matched_by_marks` and `reviewed` cut across the fates."""
        fates = ("kept", "multi_word", "duplicate", "not_in_corpus", "removed_as_test", "not_drawn")
        counts = {"read": len(self._read), **dict.fromkeys(fates, 0), "matched_by_marks": 0}
        sources, targets = self._source.vocabulary.index, self._target.vocabulary.index
        seen: set[Pair] = set()
        for entry in self._read:
            if (pair := (entry.source, entry.target)) in seen:
                fate = "duplicate"
            elif entry not in self._single:
                fate = "multi_word"
            elif self._key(entry.source) in hidden:
                fate = "removed_as_test"
            elif entry not in kept:
                fate = "not_drawn"
            else:
                usable = [link for link in self._links(entry) if link[0] in sources and link[1] in targets]
                fate = "kept" if usable else "not_in_corpus"
                counts["matched_by_marks"] += any(link != pair for link in usable)
            counts[fate] += 1
            seen.add(pair)
        return counts | {"reviewed": sum(entry.reviewed for entry in self._entries)}

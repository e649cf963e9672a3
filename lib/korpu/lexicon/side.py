"""One language of the pair, as dictionaries are matched against it."""

from dataclasses import dataclass
from functools import cached_property

from korpu.lexicon.variants import Variants
from korpu.pipeline.run import Record, Run
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.text.vocabulary import Vocabulary


def side_vocabulary(run: Run, tokenized: Record, min_count: int) -> Vocabulary:
    """The words that get vectors. `tokenized` is one side of the tokenize record."""
    if tokenized["vectors"]:
        return Vocabulary.load(run.artifact(tokenized["vectors"]).path)
    return Vocabulary.load(run.artifact(tokenized["tokens"]).path).at_least(min_count)


@dataclass(frozen=True, eq=False)
class Side:
    code: str
    normaliser: Normaliser
    vocabulary: Vocabulary
    corpus: Vocabulary | None
    """Every word of the corpus, however rare."""
    min_count: int

    @classmethod
    def load(cls, run: Run, side: str, min_count: int) -> "Side":
        tokenized = run.read("tokenize")[side]
        return cls(
            run.language(side),
            Normaliser(Orthography(**tokenized["orthography"])),
            side_vocabulary(run, tokenized, min_count),
            Vocabulary.load(run.artifact(tokenized["tokens"]).path) if tokenized["tokens"] else None,
            min_count,
        )

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Every known word's share of the text: the vocabulary, then the rest of the corpus."""
        shares: dict[str, float] = {}
        for known in (self.vocabulary, self.corpus):
            if known:
                shares |= zip(known.words, (known.counts / known.counts.sum()).tolist(), strict=True)
        return shares

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.frequencies, self.normaliser)

    def frequency(self, word: str) -> float:
        return self.frequencies.get(self.variants.best(word), 0.0)

    def is_rare(self, word: str) -> bool:
        """Whether the word occurs in the corpus, but too seldom to have a vector."""
        if not self.corpus or word in self.vocabulary.index or word not in self.corpus.index:
            return False
        return bool(self.corpus.counts[self.corpus.index[word]] < self.min_count)

    def is_word(self, text: str) -> bool:
        """Whether normalised text is one word: no phrase, affix or symbol."""
        return text in self.frequencies or self.normaliser.words(text) == [text]

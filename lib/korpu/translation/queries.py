"""From a word as it was typed to the spelling that a model or its dictionary knows."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache, cached_property

import regex

from korpu.lexicon.variants import Variants
from korpu.text.normaliser import Normaliser
from korpu.text.vocabulary import Vocabulary

WORDS_SAMPLED = 3000
LEAST_SCRIPT_SHARE = 0.02
_LINKS = re.compile("['’‐‑-]")
_AFFIX = regex.compile(r"^[‐‑-]\p{L}|[\p{L}\p{M}][‐‑-]$")
_PUNCTUATION = regex.compile(r"[\p{P}\p{Zs}]*")


def readings(word: str, normaliser: Normaliser) -> tuple[str, str]:
    """The normalised text, and the one word in it, which is "" for a phrase, an affix or a symbol.

    Punctuation around the word is dropped, as in a corpus ('n is n). Ankara'da is read as one word.
    """
    # Undecodable bytes of a command line arrive as surrogates, which cannot be hashed or stored.
    text = " ".join(normaliser.normalise(word.encode(errors="replace").decode()).split())
    if _AFFIX.search(text):
        return text, ""
    for form in (text, _LINKS.sub("", text)):
        if len(found := normaliser.split(form)) == 1 and _PUNCTUATION.fullmatch(
            form.replace(found[0], "", 1)
        ):
            return text, found[0]
    return text, ""


@cache
def _script(character: str) -> str:
    """Unicode names begin with the script: LATIN, HEBREW, CJK."""
    return unicodedata.name(character, "?").split()[0]


def usual_letters(letters: str, vocabulary: Vocabulary) -> set[str]:
    """The letters of the scripts that a language is written in. Any real corpus quotes a few others."""
    tokens: Counter[str] = Counter()
    for word, count in zip(vocabulary.words, vocabulary.counts[:WORDS_SAMPLED].tolist(), strict=False):
        tokens[_script(next(filter(str.isalpha, word), " "))] += count
    least = LEAST_SCRIPT_SHARE * tokens.total()
    return {letter for letter in letters if tokens[_script(letter)] >= least}


def is_written_in(word: str, letters: Collection[str]) -> bool:
    known = [character in letters for character in word if character.isalpha()]
    return 2 * sum(known) > len(known)


@cache
def _unmarked(character: str) -> str:
    return unicodedata.normalize("NFD", character)[:1]


class KnownWords:
    """Variants, indexed by first letter on demand, so that one query does not pay for a whole vocabulary."""

    def __init__(self, words: Collection[str], normaliser: Normaliser) -> None:
        self._words, self._normaliser = words, normaliser

    def matches(self, word: str) -> list[str]:
        """The word itself if it is known, else its spellings with or without optional marks."""
        if word in self._words:
            return [word]
        variants = self._by_initial.get(_unmarked(word[:1]))
        return variants.compatible(word) if variants else []

    @cached_property
    def _by_initial(self) -> dict[str, Variants]:
        groups = defaultdict(list)
        for word in self._words:
            groups[_unmarked(word[:1])].append(word)
        return {initial: Variants(words, self._normaliser) for initial, words in groups.items()}

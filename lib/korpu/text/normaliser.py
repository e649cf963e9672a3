"""One spelling for each word, in corpora, dictionaries and queries alike."""

import re
import unicodedata

import regex

from korpu.text.languages import Orthography

MAX_WORD_CHARACTERS = 100
JOINERS = "\u200c\u200d"
# Soft hyphen, tatweel, direction marks, word joiner, variation selectors, byte order mark.
INVISIBLE = (
    "\u00ad\u0640\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
    "\ufe0e\ufe0f\ufeff"
)
_TYPOGRAPHY = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", **dict.fromkeys(INVISIBLE, "")}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
# Sorting a pile of marks takes quadratic time, and Unicode's stream-safe text has at most 30.
_PILE_OF_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
_FINAL_SIGMA = regex.compile(r"Σ(?<=\p{L}\p{M}*Σ)(?!\p{M}*\p{L})")
_LETTER = regex.compile(r"\p{L}")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Normaliser:
    def __init__(self, orthography: Orthography) -> None:
        self.orthography = orthography
        self._replacements = {
            self._lower(_composed(old)): new for old, new in orthography.replacements.items()
        }
        longest_first = sorted(self._replacements, key=len, reverse=True)
        self._replaced = re.compile("|".join(map(re.escape, longest_first))) if longest_first else None
        self._marks = dict.fromkeys(map(ord, orthography.optional_marks))
        letters = r"\p{L}" + regex.escape(orthography.word_characters)
        inner = regex.escape(orthography.inner_characters + JOINERS)
        part = rf"[{letters}][{letters}\p{{M}}]*+"
        self._word = regex.compile(rf"{part}(?:[{JOINERS}]++\p{{M}}[{letters}\p{{M}}]*+|[{inner}]{part})*+")

    def normalise(self, text: str) -> str:
        """Case, Unicode form and look-alikes. Spaces and punctuation stay."""
        if not text.isascii():
            text = _TYPOGRAPHIC.sub(lambda found: _TYPOGRAPHY[found[0]], text)
            text = _composed(_PILE_OF_MARKS.sub(r"\1", text) if len(text) > 30 else text)
        text = self._lower(text)
        if self._replaced:
            text = self._replaced.sub(lambda found: self._replacements[found[0]], text)
        return self.loose(_composed(text)) if self.orthography.strip_marks else _composed(text)

    def words(self, text: str) -> list[str]:
        """The normalised words of `text`, as the tokenizer finds them in a corpus."""
        return self.split(self.normalise(text))

    def split(self, normalised: str) -> list[str]:
        """The words of text that is normalised already. Each has a letter and is of a possible length."""
        if normalised.isalpha():
            return [normalised] if len(normalised) <= MAX_WORD_CHARACTERS else []
        found = self._word.findall(normalised)
        if self.orthography.word_characters:
            found = filter(_LETTER.search, found)
        return [word for word in found if len(word) <= MAX_WORD_CHARACTERS]

    def loose(self, word: str) -> str:
        """A normalised word without its optional marks: the loosest key by which words are matched."""
        if word.isascii() or not self._marks:
            return word
        return _composed(unicodedata.normalize("NFD", word).translate(self._marks))

    def _lower(self, text: str) -> str:
        if self.orthography.keep_case:
            return text
        if self.orthography.dotless_i:
            text = text.replace("I", "ı")
        if "Σ" in text:
            # `lower` would look past a full stop or an apostrophe for the word's end.
            text = _FINAL_SIGMA.sub("ς", text).replace("Σ", "σ")
        return text.lower().replace("i\u0307", "i")

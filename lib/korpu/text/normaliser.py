"""One spelling for each word, in corpora, dictionaries and queries alike."""

import unicodedata

import regex

from korpu.text.languages import Orthography


class Normaliser:
    def __init__(self, orthography: Orthography) -> None:
        self.orthography = orthography
        self._replacements = str.maketrans(orthography.replacements)
        self._marks = dict.fromkeys(map(ord, orthography.optional_marks))
        self._word = regex.compile(rf"[\p{{L}}\p{{M}}{regex.escape(orthography.word_characters)}]+")

    def normalise(self, text: str) -> str:
        """Case, Unicode form and look-alikes. Spaces and punctuation stay."""
        text = unicodedata.normalize("NFC", text)
        if not self.orthography.keep_case:
            if self.orthography.dotless_i:
                text = text.replace("I", "ı")
            text = unicodedata.normalize("NFC", text.lower().replace("i\u0307", "i"))
        text = text.translate(self._replacements)
        return self.loose(text) if self.orthography.strip_marks else text

    def words(self, text: str) -> list[str]:
        """The normalised words of `text`, as the tokenizer finds them in a corpus."""
        return self._word.findall(self.normalise(text))

    def loose(self, word: str) -> str:
        """A normalised word without its optional marks: the loosest key by which words are matched."""
        if word.isascii() or not self._marks:
            return word
        return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).translate(self._marks))

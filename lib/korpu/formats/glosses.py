"""From a dictionary cell, such as "to eat; water (drinking)", to the words that it gives."""

import re

from korpu.text.entities import unescape

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|（[^（）]*）|<[^<>]*>")
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_ASIDE_DEPTH = 3
_SEPARATOR = re.compile(r"[,;/|\n،؛、，；]|(?<!\S)\d{1,2}[.)](?=\s|[^\W\d])")
_EDGE_PUNCTUATION = ' .!?:…*"“”„«»()[]¿¡।'
_ENGLISH_PARTICLE = re.compile(r"(?:to|an?|the) (?!(?:lot|few|little|bit)$)(?=\S+$)", re.IGNORECASE)
_ENGLISH_LABEL = re.compile(
    r"^(?:n|v|vt|vi|adj|adv|prep|pron|conj)\. | (?:n|v|vt|vi|adj|adv|prep|pron|conj)\.$"
)


def without_asides(cell: str) -> str:
    """Remove whatever is in brackets, markup tags too. A bracket left open runs to the end."""
    cell = _LINE_BREAK_TAG.sub("\n", cell)
    for _ in range(_ASIDE_DEPTH):
        cell = _ASIDE.sub("", cell)
    return cell.partition("(")[0]


def headwords(cell: str, english: bool) -> list[str]:
    """Each alternative in the cell without its asides. English also loses "to", articles and labels."""
    if cell.isalpha():
        return [cell]
    found = []
    for part in _SEPARATOR.split(unescape(without_asides(cell).encode(errors="replace")).decode()):
        text = " ".join(part.split())
        text = (_ENGLISH_LABEL.sub("", text) if english else text).strip(_EDGE_PUNCTUATION)
        if english and (particle := _ENGLISH_PARTICLE.match(text)):
            text = text[particle.end() :]
        if any(map(str.isalpha, text)):
            found.append(text)
    return found

"""A sentence from the corpus for each of a set of words."""

from collections.abc import Iterable, Iterator

from korpu.text.normaliser import Normaliser

GOOD_LENGTHS = range(5, 26)
PATIENCE = 50_000
"""After this many sentences, any example will do."""


def find_examples(words: Iterable[str], sentences: Iterable[str], normaliser: Normaliser) -> dict[str, str]:
    """The first sentence of a readable length; failing that, a short one or a piece of a long one."""
    wanted = set(words)
    examples: dict[str, str] = {}
    total = len(wanted)
    for read, sentence in enumerate(sentences):
        if not wanted or (read > PATIENCE and len(examples) == total):
            break
        if not (found := wanted.intersection(normaliser.words(sentence))):
            continue
        if len(tokens := sentence.split()) in GOOD_LENGTHS:
            examples |= dict.fromkeys(found, sentence)
            wanted -= found
        elif found - examples.keys():
            for piece in _pieces(tokens):
                for word in found.intersection(normaliser.words(piece)):
                    examples.setdefault(word, piece)
    return examples


def _pieces(tokens: list[str]) -> Iterator[str]:
    size = GOOD_LENGTHS[-1]
    for start in range(0, len(tokens), size):
        yield " ".join(
            ["…"] * (start > 0) + tokens[start : start + size] + ["…"] * (start + size < len(tokens))
        )

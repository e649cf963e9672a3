"""HTML entities in UTF-8 text."""

import html
import re
from functools import lru_cache
from html.entities import html5

_ENTITY = re.compile(rb"&#?\w{1,31};")


@lru_cache(maxsize=4096)
def _character(entity: bytes) -> bytes:
    """`html.unescape` is for numbers only: it would also find "&not" in "&nothing;"."""
    text = entity.decode()
    character = html.unescape(text) if text[1] == "#" else html5.get(text[1:], text)
    return character.replace("\xa0", " ").encode()


def unescape(text: bytes) -> bytes:
    return _ENTITY.sub(lambda found: _character(found[0]), text)

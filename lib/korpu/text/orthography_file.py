"""A user's facts about a language's spelling, read from a small TOML file."""

import tomllib
from dataclasses import asdict, replace
from pathlib import Path

from korpu.errors import KorpuError
from korpu.text.languages import Orthography

_APOSTROPHES = "'’‘ʼ"
_EXAMPLES = {str: "text in quotes", bool: "true or false", dict: 'a table such as { "ǝ" = "ə" }'}


def read_orthography(path: Path, defaults: Orthography) -> Orthography:
    """`defaults` with the file's settings in place of its own."""
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise KorpuError(f"{path}: {error}; write it as TOML and save it as UTF-8") from error
    known = asdict(defaults)
    for name, value in settings.items():
        if name not in known:
            raise KorpuError(f"{path}: there is no setting {name!r}; choose from {', '.join(known)}")
        if not isinstance(value, kind := type(known[name])):
            raise KorpuError(f"{path}: {name} has the wrong type; give {_EXAMPLES[kind]}")
        if kind is str and name != "abbreviations":
            settings[name] = "".join(value.split())
    for old, new in settings.get("replacements", {}).items():
        if not isinstance(new, str) or old.split() != [old] or "\n" in new:
            raise KorpuError(
                f"{path}: cannot replace {old!r} by {new!r}; map characters, not spaces, to text"
            )
    own = settings.pop("replacements", {})
    orthography = replace(defaults, **settings)
    return replace(orthography, replacements=_replacements(orthography) | own)


def _replacements(orthography: Orthography) -> dict[str, str]:
    """Editors curl apostrophes as people type, so where one is part of words, the others stand for it."""
    listed = orthography.word_characters + orthography.inner_characters
    table = dict(orthography.replacements)
    if chosen := next((mark for mark in listed if mark in _APOSTROPHES), None):
        table |= dict.fromkeys(_APOSTROPHES, chosen)
    return {old: new for old, new in table.items() if old not in listed}

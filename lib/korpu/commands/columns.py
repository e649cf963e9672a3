"""Text in aligned columns, for a terminal."""

import unicodedata
from collections.abc import Sequence


def _width(text: str) -> int:
    spacing = [character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf")]
    return len(spacing) + sum(unicodedata.east_asian_width(character) in "WF" for character in spacing)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]

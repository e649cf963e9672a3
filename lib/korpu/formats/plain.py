"""Small text files as people save them: UTF-8 or UTF-16, a byte-order mark or none, any line ends."""

import json
from pathlib import Path
from typing import BinaryIO

from korpu.errors import KorpuError


def decode_lines(data: bytes, name: object) -> list[str]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise KorpuError(
            f"{name}, line {line}: this is not UTF-8 text; save the file as UTF-8 (in Excel: CSV UTF-8)"
        ) from error
    # Files that were joined keep a byte-order mark at each seam; DOS programs end with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_queries(source: Path | BinaryIO) -> list[str]:
    """The lines of a one-word-per-line list, trimmed, in order, repeats kept and blank lines left out."""
    if isinstance(source, Path):
        lines = decode_lines(source.read_bytes(), source)
    else:
        lines = decode_lines(source.read(), getattr(source, "name", "the input"))
    return [word for line in lines if (word := line.strip())]

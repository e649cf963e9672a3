"""Corpus files of any kind to one text with a paragraph on each line."""

from collections.abc import Sequence
from pathlib import Path

from korpu.progress import Progress
from korpu.text.corpus_files import decode, read_chunks


def clean(files: Sequence[tuple[Path, bool]], code: str, output: Path) -> dict[str, int]:
    with (
        output.open("wb") as out,
        Progress("cleaning", sum(p.stat().st_size for p, _ in files), "B") as progress,
    ):
        for path, partial in files:
            for text in decode(read_chunks(path, partial, progress), path):
                out.write(text.encode())
            out.write(b"\n")
        return {"bytes": out.tell()}

"""Split clean text into sentences of normalised words, and read pretrained vectors in the same spelling."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import Facts, Recipe
from korpu.pipeline.options import integer, user_path
from korpu.pipeline.resources import require_disk, require_memory
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.progress import say
from korpu.text.languages import Orthography, language
from korpu.text.orthography_file import read_orthography

TOKENS_FORMAT = 1
VECTORS_FORMAT = 1


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--orthography", type=user_path, metavar="FILE", help="TOML file on the source language's spelling"
    )
    group.add_argument(
        "--target-orthography", type=user_path, metavar="FILE", help="the same for the target language"
    )
    group.add_argument(
        "--strip-marks", action="store_true", help="remove tone and vowel marks from all words"
    )
    group.add_argument(
        "--max-vectors",
        type=integer(1),
        default=200_000,
        metavar="N",
        help="pretrained vectors to read, most frequent first (default: 200000)",
    )


def orthography_of(run: Run, side: str, options: argparse.Namespace) -> Orthography:
    orthography = language(run.language(side)).orthography
    if path := options.orthography if side == "source" else options.target_orthography:
        orthography = read_orthography(path, orthography)
    if options.strip_marks and orthography.optional_marks:
        orthography = replace(orthography, strip_marks=True)
    return orthography


def check(run: Run, options: argparse.Namespace) -> None:
    for side in SIDES:
        orthography_of(run, side, options)


def tokenize_text(run: Run, code: str, orthography: Orthography, cleaned: Record) -> str:
    text = run.artifact(cleaned["text"])

    def make(folder: Path) -> Facts:
        from korpu.text.tokenizer import tokenize

        facts = tokenize(text.path / "text.txt", orthography, cleaned["sentences"], folder)
        if not facts["tokens"]:
            raise KorpuError(f"the {code} corpus holds no words; name a file of running text")
        say(
            "  {code}: {tokens:,} tokens, {sentences:,} sentences, {words:,} words".format(code=code, **facts)
        )
        return facts

    settings = {"orthography": asdict(orthography), "sentences": cleaned["sentences"]}
    recipe = Recipe(TOKENS_FORMAT, settings, {"text": text.fingerprint})
    return run.reference(run.build("tokens", code, recipe, make))


def import_vectors(run: Run, code: str, orthography: Orthography, entry: Record, limit: int) -> str:
    def make(folder: Path) -> Facts:
        from korpu.formats.vectors import check_vectors, read_vectors
        from korpu.text.normaliser import Normaliser

        path = run.work / entry["path"]
        size = min(4 * limit * check_vectors(path), 2 * path.stat().st_size)
        require_memory(f"reading {path}", size, "lower --max-vectors")
        require_disk(f"reading {path}", size, folder, "lower --max-vectors")
        embedding = read_vectors(path, Normaliser(orthography), limit)
        embedding.save(folder)
        words, dim = embedding.vectors.shape
        say(f"  {code}: {words:,} pretrained vectors of {dim} dimensions")
        return {"words": words, "dim": dim}

    settings = {"orthography": asdict(orthography), "limit": limit}
    recipe = Recipe(VECTORS_FORMAT, settings, {"vectors": entry["sha256"]})
    return run.reference(run.build("pretrained", code, recipe, make))


def steps(run: Run, options: argparse.Namespace) -> Record:
    cleaned, vectors = run.read("clean"), run.read("fetch")["vectors"]
    record = {}
    for side in SIDES:
        code, orthography = run.language(side), orthography_of(run, side, options)
        record[side] = {
            "orthography": asdict(orthography),
            "tokens": cleaned[side] and tokenize_text(run, code, orthography, cleaned[side]),
            "vectors": vectors[side]
            and import_vectors(run, code, orthography, vectors[side], options.max_vectors),
        }
    return record


STAGE = Stage("tokenize", __doc__, add_options, steps, check)

if __name__ == "__main__":
    STAGE.main()

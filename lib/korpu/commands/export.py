"""Write a drafted dictionary for review, or the aligned vectors of both languages."""

import argparse
import shlex
from pathlib import Path

from korpu.commands.lookup import add_model_options, open_translator
from korpu.errors import KorpuError
from korpu.formats.draft import check_draft_path, write_draft
from korpu.pipeline.options import integer, real, user_path
from korpu.translation.translator import MOST_ANSWERS, Translator

MOST_WORDS = 1_000_000  # A sheet holds few more rows than this.


def add_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    add = parser.add_argument_group("drafted dictionary").add_argument
    add(
        "--draft",
        type=user_path,
        metavar="FILE",
        help=".xlsx, .csv or .tsv (default: LANG-TARGET-draft.xlsx)",
    )
    add("--words", type=integer(1, MOST_WORDS), default=1000, metavar="N", help="rows (default: 1000)")
    add("-k", type=integer(1, MOST_ANSWERS), default=5, help="candidates for each word (default: 5)")
    add("--min-confidence", type=real(0, 1), default=0.0, metavar="P", help="leave out less likely ones")
    add = parser.add_argument_group("aligned vectors").add_argument
    add("--vectors", type=user_path, metavar="DIR", help="write LANG.vec and TARGET.vec there")
    add("--binary", action="store_true", help="word2vec binary (.bin) instead of text")


def main(options: argparse.Namespace) -> None:
    translator = open_translator(options)
    codes, draft, vector_files = (translator.source, translator.target), options.draft, []
    if options.vectors:
        if options.vectors.suffix in (".vec", ".bin") or options.vectors.is_file():
            raise KorpuError(f"--vectors takes a folder for two files, not a file such as {options.vectors}")
        vector_files = [options.vectors / f"{code}.{'bin' if options.binary else 'vec'}" for code in codes]
    elif options.binary:
        raise KorpuError("--binary is a format of vectors; name their folder with --vectors")
    else:
        draft = draft or Path(f"{'-'.join(codes)}-draft.xlsx")
    if draft:
        check_draft_path(draft)
        if draft.exists() and not options.force:
            raise KorpuError(
                f"{draft} exists and may hold a review; name another with --draft, or add --force"
            )
    for path in vector_files:
        if path.exists() and not options.force:
            raise KorpuError(f"{path} exists; name another folder with --vectors, or add --force")

    if vector_files:
        _export_vectors(translator, vector_files, options.binary)
    if draft:
        _export_draft(translator, draft, options)


def _export_vectors(translator: Translator, paths: list[Path], binary: bool) -> None:
    from korpu.formats.vectors import write_vectors

    if translator.method == "copy":
        raise KorpuError("the copy method has no vectors; choose another with --method")
    for path, space in zip(paths, translator.model.spaces, strict=True):
        write_vectors(path, space.words, space.vectors, binary)
        print(f"{path}: {len(space.words):,} words, {space.vectors.shape[1]} dimensions")


def _export_draft(translator: Translator, path: Path, options: argparse.Namespace) -> None:
    from korpu.translation.drafting import draft_rows

    if not (rows := draft_rows(translator, options.words, options.k, options.min_confidence)):
        raise KorpuError(
            f"no translation has a confidence of {options.min_confidence:g}; lower --min-confidence"
            if options.min_confidence
            else "the dictionary has every word of the vocabulary; add text, or lower --min-count"
        )
    write_draft(path, rows, translator.source, translator.target)
    print(f"{path}: {len(rows):,} words that the dictionary lacks, most frequent first")
    if not translator.calibrated:
        print(
            f"The confidence column holds similarities: this {translator.method} model has no probabilities."
        )
    print("Set the status of right rows to accepted, and fill in the correction of wrong ones.")
    print(f"Then repeat your `korpu run` command with {shlex.join(['--dict', str(path)])} added.")

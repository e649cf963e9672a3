"""Stage 1: gather each language's corpus or vectors, and the dictionaries."""

import argparse

from korpu.errors import KorpuError
from korpu.pipeline.options import integer, user_path
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.sources.local import checked_file, corpus_files, local_entry


def sentence_count(text: str) -> int | str:
    return text if text == "all" else integer(1)(text)


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--corpus", type=user_path, metavar="PATH", help="source text: a file or a folder")
    group.add_argument("--target-corpus", type=user_path, metavar="PATH", help="the same for the target")
    group.add_argument("--vectors", type=user_path, metavar="FILE", help="pretrained source vectors")
    group.add_argument("--target-vectors", type=user_path, metavar="FILE", help="the same for the target")
    group.add_argument("--dict", type=user_path, action="append", metavar="FILE", help="training dictionary")
    group.add_argument("--test", type=user_path, metavar="FILE", help="test dictionary")
    group.add_argument("--sentences", type=sentence_count, metavar="N", help="English sentences, or `all`")


def check(run: Run, options: argparse.Namespace) -> None:
    for prefix, corpus, vectors in (
        ("--", options.corpus, options.vectors),
        ("--target-", options.target_corpus, options.target_vectors),
    ):
        if not (corpus or vectors):
            raise KorpuError(f"a language has no text; give {prefix}corpus")
        if corpus:
            corpus_files(corpus, f"{prefix}corpus")
        if vectors:
            checked_file(vectors, f"{prefix}vectors")
    for path in options.dict or []:
        checked_file(path, "--dict")
    if options.test:
        checked_file(options.test, "--test")


def steps(run: Run, options: argparse.Namespace) -> Record:
    budget = None if options.sentences == "all" else options.sentences
    corpora = {
        side: path
        and {
            "origin": "local",
            "files": [local_entry(file) for file in corpus_files(path, "--corpus")],
            "sentences": budget if run.language(side) == "en" else None,
        }
        for side, path in zip(SIDES, (options.corpus, options.target_corpus), strict=True)
    }
    vectors = zip(SIDES, (options.vectors, options.target_vectors), strict=True)
    return {
        "corpora": corpora,
        "vectors": {side: path and local_entry(path) for side, path in vectors},
        "train": [local_entry(path) for path in options.dict or []],
        "test": options.test and local_entry(options.test),
        "test_named": options.test is not None,
    }


STAGE = Stage("fetch", __doc__, add_options, steps, check)

if __name__ == "__main__":
    STAGE.main()

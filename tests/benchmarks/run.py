"""Time korpu beside its peers. Results gather in results.json and results.md in the work folder."""

import argparse
import os
import shlex
import shutil
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from harness import ROOT, SIZES, Bench, Missing, processor

from korpu.errors import KorpuError
from korpu.experiments.tables import Table, markdown_text
from korpu.methods import METHODS
from korpu.pipeline.options import Parser, add_threads_option, user_path
from korpu.pipeline.process import run_program
from korpu.progress import say
from korpu.storage import read_json, write_json, write_text
from korpu.threads import set_thread_count

# Modules are imported when their turn comes, so that `threads` runs where only training's packages are.
COMPARISONS = {
    "hakimi": "joint_training.hakimi",
    "duong": "joint_training.duong",
    "fasttext": "skipgram_training.fasttext",
    "gensim": "skipgram_training.gensim",
    "search": "search.top_ten",
    "vecmap": "mapping.from_vectors",
    "vec-files": "vector_io.read_and_write",
    "dump": "cleaning.dump_to_text",
    "tokenize": "tokenizing.text_to_ids",
    "one-word": "one_word.translate",
    "end-to-end": "mapping.from_corpora",
}
STUDIES = {
    "scale": "scale.stages",
    "threads": "thread_curve.curve",
    "interfaces": "interfaces.waits",
    "ablation": "ablation.table",
}
KINDS = COMPARISONS | STUDIES
Result = dict[str, Any]


def existing(text: str) -> Path:
    if not (path := user_path(text)).exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return path.absolute()


def interpreter(text: str) -> str:
    if not (found := shutil.which(user_path(text))):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return str(found)


def parse_options() -> argparse.Namespace:
    parser = Parser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", action="extend", choices=KINDS, help=f"default: all but {', '.join(STUDIES)}")
    add(
        "--size",
        nargs="+",
        action="extend",
        choices=SIZES,
        help="default: small large; for those four, large",
    )
    add("--data", type=existing, default=os.environ.get("KORPU_REAL_DATA") or None, help="or KORPU_REAL_DATA")
    add("--work", type=user_path, default=ROOT / "data" / "bench", help="inputs, peers' times and results")
    add_threads_option(parser)
    add("--peer-python", type=interpreter, default=sys.executable, help="has the peers from PyPI")
    for name in ("fasttext", "hakimi", "duong"):
        add(f"--{name}", type=existing, metavar="PROGRAM", help="its authors' program")
    add("--vecmap", type=existing, metavar="DIR", help="holds map_embeddings.py")
    add("--scale-method", action="append", choices=METHODS, help="repeatable (default: korpu and hakimi)")
    add("--run", type=existing, metavar="DIR", help="a finished run, for interfaces and ablation")
    add("--run-arguments", metavar="TEXT", help="exactly what `korpu run` was given for it")
    options = parser.parse_args()
    options.work = options.work.absolute()
    return options


def measure(kind: str, bench: Bench) -> Result:
    module_name, function = KINDS[kind].split(".")
    module, rows = import_module(module_name), []
    set_thread_count(bench.threads)
    for row in getattr(module, function)(bench):
        rows.append(row)
        say(
            "  "
            + "; ".join(f"{name}: {markdown_text(cell)}" for name, cell in row.items() if cell is not None)
        )
    return {
        "kind": kind,
        "size": bench.size,
        "rows": rows,
        "method": " ".join((module.__doc__ or "").split()),
        "machine": f"{processor()}, {bench.threads} threads",
        "command": shlex.join(sys.argv),
    }


def remember(path: Path, result: Result) -> None:
    """A new measurement replaces the last of its kind and size, and the others stay."""
    results = {
        (old["kind"], old["size"]): old for old in [*(read_json(path) if path.exists() else []), result]
    }
    order = sorted(results, key=lambda key: (list(KINDS).index(key[0]), SIZES.index(key[1])))
    write_json(path, [results[key] for key in order])


def page(results: list[Result]) -> str:
    parts = []
    for title, kinds in {"beside the peers": COMPARISONS, **{kind: [kind] for kind in STUDIES}}.items():
        if chosen := [result for result in results if result["kind"] in kinds]:
            rows = [row for result in chosen for row in result["rows"]]
            machines = "; ".join(dict.fromkeys(result["machine"] for result in chosen))
            table = Table(f"Measured on {machines}.", list(rows[0]), [list(row.values()) for row in rows])
            methods: dict[str, dict[str, None]] = {}
            for result in chosen:
                methods.setdefault(result["method"], {})[result["kind"]] = None
            notes = "".join(
                f"- {', '.join(names)}: {markdown_text(text)}\n" for text, names in methods.items()
            )
            parts += [f"## {title.capitalize()}\n", table.markdown(), notes]
    return "\n".join(parts)


def main() -> int:
    options, unmeasured, failed = parse_options(), [], False
    options.work.mkdir(parents=True, exist_ok=True)
    results = options.work / "results.json"
    for kind in options.only or COMPARISONS:
        for size in options.size or (["large"] if kind in STUDIES else ["small", "large"]):
            say(f"{kind}, {size}")
            started = time.monotonic()
            try:
                remember(results, measure(kind, Bench(options, size)))
            except KorpuError as error:
                skipped = isinstance(error, Missing)
                unmeasured.append(f"{kind}, {size}: {'skipped' if skipped else 'failed'}: {error}")
                say(f"  {unmeasured[-1]}")
                failed |= not skipped
            else:
                write_text(options.work / "results.md", page(read_json(results)))
                say(f"  took {time.monotonic() - started:.0f} s in all")
    print(page(read_json(results)) if results.exists() else "Nothing was measured.", *unmeasured, sep="\n")
    return int(failed)


if __name__ == "__main__":
    run_program(main)

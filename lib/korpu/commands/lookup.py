"""Finding the run or model that a command names."""

import argparse
from pathlib import Path

from korpu.errors import KorpuError
from korpu.pipeline.options import add_threads_option, add_work_option, user_path
from korpu.threads import set_thread_count, usable_cores
from korpu.translation.description import CATALOGUE, DESCRIPTION, find_model
from korpu.translation.translator import Translator


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a run's name, such as az-en, or a run's or model's folder"
    )
    parser.add_argument("--reverse", action="store_true", help="from the target language into the source")
    parser.add_argument("--method", help="which of the run's models (default: korpu, or else its first)")
    add_work_option(parser)
    add_threads_option(parser)


def _existing(name: str, work: Path) -> Path | None:
    """A bare name is looked for in the work folder first."""
    places = [work / name, user_path(name)] if name == Path(name).name else [user_path(name)]
    return next((p for p in places if (p / CATALOGUE).exists() or (p / DESCRIPTION).exists()), None)


def find_folder(name: str, work: Path) -> Path:
    if place := _existing(name, work):
        return place
    if runs := sorted(path.parent.name for path in work.glob(f"*/{CATALOGUE}")):
        raise KorpuError(f"there is no model named {name}; {work} has {', '.join(runs)}")
    raise KorpuError(
        f"there is no model named {name}, and none in {work}; "
        "train one with `korpu run`, or name its folder with --work"
    )


def open_translator(options: argparse.Namespace) -> Translator:
    if options.threads != usable_cores():
        set_thread_count(options.threads)
    name, work = options.model, options.work
    if not _existing(name, work):
        # Codes such as zh-min-nan have hyphens of their own.
        for swapped in (f"{name[at + 1 :]}-{name[:at]}" for at, mark in enumerate(name) if mark == "-"):
            if (work / swapped / CATALOGUE).exists():
                found = Translator(find_model(work / swapped, options.method))
                if name == f"{found.target}-{found.source}":
                    return found if options.reverse else found.reversed()
    return Translator(find_model(find_folder(name, work), options.method), options.reverse)

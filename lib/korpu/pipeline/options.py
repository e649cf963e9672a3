"""Options that every stage takes, and checked types for the rest."""

import argparse
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from korpu.errors import KorpuError
from korpu.pipeline.run import Run
from korpu.threads import usable_cores

MIN_COUNT = 5
PLACEHOLDER = "{lang}"
SHARED_FOLDERS = ("cache", "downloads", "sample")


class Parser(argparse.ArgumentParser):
    """Reports a wrong option in one line, like every other mistake."""

    def __init__(self, prog: str | None = None, description: str | None = None) -> None:
        super().__init__(prog=prog, description=description, allow_abbrev=False, conflict_handler="resolve")

    def error(self, message: str) -> NoReturn:
        raise KorpuError(f"{message}; see `{self.prog} --help`")


def integer(low: int, high: int = 2**31 - 1) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not low <= (value := int(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high:,}, not {text}")
        return value

    return whole_number


def real(low: float, high: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (math.isfinite(value := float(text)) and low <= value <= high):
            raise argparse.ArgumentTypeError(f"must be from {low:g} to {high:g}, not {text}")
        return value

    return number


def language_code(text: str) -> str:
    # Codes become folder names and parts of URLs.
    if not re.fullmatch(r"[a-z]{2,12}([-_][a-z0-9]{1,12}){0,3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a language code such as az or zh-min-nan")
    return text


def run_name(text: str) -> str:
    plain = text.replace(PLACEHOLDER, "az")
    if not re.fullmatch(r"\w[\w .+=-]{0,99}", plain) or text.lower() in SHARED_FOLDERS:
        raise argparse.ArgumentTypeError(
            f"{text!r} must be a plain folder name, and none of {', '.join(SHARED_FOLDERS)}"
        )
    return text


def user_path(text: str) -> Path:
    """A path as typed. The shell leaves `~` alone after `=` and inside quotes."""
    return Path(text).expanduser()


def add_work_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--work", type=user_path, default=Path("data"), metavar="DIR", help="output folder (default: data)"
    )


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    # Not every Slurm cluster binds a job to the cores that it asked for.
    granted = os.environ.get("SLURM_CPUS_PER_TASK", "")
    cores = min(usable_cores(), int(granted)) if granted.isdecimal() else usable_cores()
    parser.add_argument(
        "--threads", type=integer(1, 1024), default=cores, metavar="N", help="default: usable cores"
    )


def add_min_count_option(group: argparse._ArgumentGroup) -> None:
    """It decides both which words are trained and which are tested. Unset, it is None."""
    group.add_argument(
        "--min-count", type=integer(1), metavar="N", help=f"rarer words get no vector (default: {MIN_COUNT})"
    )


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target", type=language_code, default="en", metavar="LANG", help="target language (default: en)"
    )
    parser.add_argument("--name", type=run_name, help="the run's folder (default: LANG-TARGET)")
    add_work_option(parser)
    add_threads_option(parser)


def for_language(options: argparse.Namespace, code: str) -> argparse.Namespace:
    """A copy of the options with `code` in place of {lang}, in input paths and in the run's name."""

    def filled(value: object) -> object:
        if isinstance(value, list):
            return list(map(filled, value))
        return Path(str(value).replace(PLACEHOLDER, code)) if isinstance(value, Path) else value

    kept = {"work": options.work, "name": options.name and options.name.replace(PLACEHOLDER, code)}
    return argparse.Namespace(**{name: filled(value) for name, value in vars(options).items()} | kept)


def run_from(options: argparse.Namespace, source: str) -> Run:
    if source == options.target:
        raise KorpuError(f"source and target are both {source}; name another language with --target")
    return Run(options.work, options.name or f"{source}-{options.target}", source, options.target)

"""Delete the runs and the cache in the work folder. Downloads stay, and so does every file of yours."""

import argparse

from korpu.pipeline.cleanup import clean_work
from korpu.pipeline.options import add_work_option, run_name
from korpu.progress import say


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", type=run_name, metavar="NAME", help="only these, and no cache")
    add_work_option(parser)


def main(options: argparse.Namespace) -> None:
    for folder in clean_work(options.work, options.runs):
        say(f"  {folder} stays, for files in it that korpu did not write")
    say(f"Deleted {', '.join(options.runs) or 'the runs and the cache'} in {options.work}.")

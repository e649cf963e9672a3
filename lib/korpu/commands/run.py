"""Run the stages, from corpora and dictionaries to a model and its report. Finished work is skipped."""

import argparse

from korpu.pipeline.options import language_code, run_from
from korpu.pipeline.runner import add_pipeline_options, run_stages
from korpu.threads import set_thread_count


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", type=language_code, metavar="LANG", help="source language")
    add_pipeline_options(parser)


def main(options: argparse.Namespace) -> None:
    set_thread_count(options.threads)
    run_stages(run_from(options, options.language), options)

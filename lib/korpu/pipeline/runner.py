"""Running the stage files in order, in this process."""

import argparse
from functools import cache
from importlib import import_module

from korpu.pipeline.artifacts import locked
from korpu.pipeline.options import Parser, add_run_options, for_language, language_code, run_from
from korpu.pipeline.run import STAGES, Run, stage_file
from korpu.pipeline.stage import Stage
from korpu.progress import say
from korpu.threads import set_thread_count


@cache
def load_stages() -> list[Stage]:
    return [import_module(f"korpu.stages.{stage_file(name)}").STAGE for name in STAGES]


def add_pipeline_options(parser: argparse.ArgumentParser) -> None:
    add_run_options(parser)
    parser.add_argument("--until", choices=STAGES, default=STAGES[-1], help="the last stage to run")
    for stage in load_stages():
        stage.add_options(parser.add_argument_group(stage.name))


def chosen_stages(options: argparse.Namespace) -> list[Stage]:
    return load_stages()[: STAGES.index(options.until) + 1]


def check_stages(run: Run, options: argparse.Namespace) -> None:
    run.check_folder()
    for stage in chosen_stages(options):
        if stage.check:
            stage.check(run, options)


def execute_stages(run: Run, options: argparse.Namespace) -> None:
    with locked(run.folder):
        worked = [stage.execute(run, options) for stage in chosen_stages(options)]
    if not any(worked):
        say(f"Nothing to do: {run.folder} is up to date.")


def run_stages(run: Run, options: argparse.Namespace) -> None:
    check_stages(run, options)
    execute_stages(run, options)


def run_pipeline(arguments: list[str]) -> Run:
    """Run one language in this process. `arguments` are those of `korpu run`: ["az", "--dim", "100"]."""
    parser = Parser("korpu run")
    parser.add_argument("language", type=language_code)
    add_pipeline_options(parser)
    options = parser.parse_args(arguments)
    options = for_language(options, options.language)
    run = run_from(options, options.language)
    set_thread_count(options.threads)
    run_stages(run, options)
    return run

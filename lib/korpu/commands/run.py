"""Run the stages, from corpora and dictionaries to a model and its report. Finished work is skipped."""

import argparse
import shlex
import shutil

from korpu.pipeline.languages import plan_tasks, run_as_jobs, run_in_turn
from korpu.pipeline.options import language_code
from korpu.pipeline.overview import OVERVIEW, write_overview
from korpu.pipeline.run import STAGES
from korpu.pipeline.runner import add_pipeline_options, run_stages
from korpu.threads import set_thread_count


def launcher(text: str) -> list[str]:
    words = shlex.split(text)
    if not (words and shutil.which(words[0])):
        raise argparse.ArgumentTypeError(f"{text!r} does not start with an installed program, such as srun")
    return words


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("languages", nargs="+", type=language_code, metavar="LANG", help="source; {lang} in paths and --name")
    add("--launch", type=launcher, metavar="COMMAND", help='run each language as a job: "srun -c 16"')
    # A launched job gets the user's whole command line, and this to say which language is its own.
    add("--job", type=language_code, help=argparse.SUPPRESS)
    add_pipeline_options(parser)


def main(options: argparse.Namespace) -> int:
    set_thread_count(options.threads)
    tasks = plan_tasks(options, [options.job] if options.job else list(dict.fromkeys(options.languages)))
    if options.launch and not options.job:
        run_as_jobs(tasks, options.launch, options.arguments)
    elif len(tasks) > 1:
        run_in_turn(tasks)
    else:
        run_stages(tasks[0].run, tasks[0].options)
    failed = any(task.failure for task in tasks)
    if len(tasks) > 1:
        print(f"\n{write_overview(tasks, options.work)}\n\nThis table is in {options.work / OVERVIEW}.")
    elif options.until == STAGES[-1] and not (failed or options.job):
        from korpu.report.summary import closing_summary

        print(closing_summary(tasks[0].run))
    return int(failed)

"""Several languages in one command: in turn on this machine, or at once as a scheduler's jobs."""

import argparse
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import locked
from korpu.pipeline.options import PLACEHOLDER, for_language, run_from
from korpu.pipeline.process import ERROR_PREFIX, EXPECTED_FAILURES, describe
from korpu.pipeline.run import Run
from korpu.pipeline.runner import check_stages, execute_stages, load_stages
from korpu.progress import say


@dataclass
class Task:
    run: Run
    options: argparse.Namespace
    failure: str | None = None

    def attempt(self, work: Callable[[Run, argparse.Namespace], None]) -> None:
        """Whatever goes wrong in one language, the others go on."""
        try:
            work(self.run, self.options)
        except Exception as error:
            if not isinstance(error, EXPECTED_FAILURES):
                say(traceback.format_exc())
            self.failure = describe(error) or repr(error)
            say(f"{ERROR_PREFIX}{self.run.name}: {self.failure}")


def plan_tasks(options: argparse.Namespace, codes: list[str]) -> list[Task]:
    if len(codes) > 1:
        _refuse_shared(options)
    each = {code: for_language(options, code) for code in codes}
    return [Task(run_from(own, code), own) for code, own in each.items()]


def _refuse_shared(options: argparse.Namespace) -> None:
    files = {name: getattr(options, name) for name in ("corpus", "vectors", "orthography")}
    single = {name: path for name, path in files.items() if isinstance(path, Path)} | {"name": options.name}
    for name, value in single.items():
        if value and PLACEHOLDER not in str(value):
            raise KorpuError(f"--{name} {value} would serve every language; put {PLACEHOLDER} in it")
    if options.panlex_variety:
        raise KorpuError("--panlex-variety would serve every language; run that language on its own")


def _sound(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if not task.failure]


def run_in_turn(tasks: list[Task]) -> None:
    """Each language has all the threads. Every language's mistakes are reported before any work."""
    for task in tasks:
        task.attempt(check_stages)
    for task in _sound(tasks):
        say(f"== {task.run.name}")
        task.attempt(execute_stages)


def run_as_jobs(tasks: list[Task], launcher: list[str], arguments: list[str]) -> None:
    """Fetch here, one language at a time: servers limit connections, and compute nodes are often offline."""

    def fetch(run: Run, options: argparse.Namespace) -> None:
        say(f"== {run.name}")
        with locked(run.folder):
            load_stages()[0].execute(run, options)

    for work in (check_stages, fetch):
        for task in _sound(tasks):
            task.attempt(work)
    ready = _sound(tasks)
    korpu = [*launcher, sys.executable, "-m", "korpu", "run"]
    commands = [[*korpu, f"--job={task.run.source}", *arguments] for task in ready]
    with ThreadPoolExecutor(len(tasks)) as pool, _started(commands) as jobs:
        list(pool.map(_follow, ready, jobs))


@contextmanager
def _started(commands: list[list[str]]) -> Iterator[list[subprocess.Popen[bytes]]]:
    jobs = []
    try:
        for command in commands:
            jobs.append(
                subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
                )
            )
        yield jobs
    finally:
        for job in jobs:
            job.terminate()


def _follow(task: Task, job: subprocess.Popen[bytes]) -> None:
    """Pass a job's messages on under its run's name, and note how it ends."""
    cause = None
    with job:
        for line in (raw.decode(errors="replace").rstrip() for raw in job.stdout or ()):
            say(f"{task.run.name}| {line}")
            if line.startswith(ERROR_PREFIX):
                cause = line.removeprefix(ERROR_PREFIX)
    if job.returncode:
        task.failure = cause or f"its job ended with status {job.returncode}"

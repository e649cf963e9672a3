"""What a stage file declares, and how it runs, alone or as part of `korpu run`."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from korpu.pipeline.artifacts import locked
from korpu.pipeline.options import Parser, add_run_options, for_language, language_code, run_from
from korpu.pipeline.process import run_program
from korpu.pipeline.run import Record, Run
from korpu.progress import say
from korpu.threads import set_thread_count


@dataclass(frozen=True)
class Stage:
    name: str
    description: str | None
    add_options: Callable[[argparse._ArgumentGroup], None]
    steps: Callable[[Run, argparse.Namespace], Record]
    """Does the work through `run.build` and returns the record that later stages read."""
    check: Callable[[Run, argparse.Namespace], None] | None = None
    """Quick checks of options and files. `korpu run` makes every stage's before any work."""

    def execute(self, run: Run, options: argparse.Namespace) -> bool:
        """Run the stage and return whether there was anything to do."""
        run.worked = False
        started = time.monotonic()
        run.write(self.name, self.steps(run, options))
        outcome = f"done in {time.monotonic() - started:.1f} s" if run.worked else "up to date"
        say(f"{self.name}: {outcome}")
        return run.worked

    def main(self) -> NoReturn:
        run_program(self._run_alone)

    def _run_alone(self) -> None:
        parser = Parser(description=self.description)
        parser.add_argument("language", type=language_code, metavar="LANG", help="source language")
        add_run_options(parser)
        self.add_options(parser.add_argument_group(self.name))
        options = parser.parse_args()
        options = for_language(options, options.language)
        run = run_from(options, options.language)
        run.check_folder()
        set_thread_count(options.threads)
        if self.check:
            self.check(run, options)
        with locked(run.folder):
            self.execute(run, options)

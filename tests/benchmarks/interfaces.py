"""Whole processes on the finished run of --run, or else on the sample. A quick one counts the second time,
when kernels are compiled and files cached. The words are the vocabulary's most frequent that the dictionary
lacks.
"""

import shlex
import shutil
import sys
from collections.abc import Iterator
from itertools import islice

from harness import KORPU, ROOT, Bench, Row, megabytes
from inputs import SAMPLE_ARGUMENTS

import korpu
from korpu.progress import say
from korpu.storage import write_lines

MANY_WORDS = 10_000
QUICK_SECONDS = 3
IN_PYTHON = (
    "import sys, korpu; from pathlib import Path; "
    "korpu.load(sys.argv[1]).translate(Path(sys.argv[2]).read_text(encoding='utf-8').split())"
)


def waits(bench: Bench) -> Iterator[Row]:
    run, rerun = bench.options.run, shlex.split(bench.options.run_arguments or "")
    if not run:
        work = bench.options.work / "runs"
        run, rerun = work / "az-en", list(map(str, [*SAMPLE_ARGUMENTS, "--work", work]))
        bench.korpu("run", *rerun)
    translator = korpu.load(run)
    words = list(islice((word for word in translator.words if not translator.look_up(word)), MANY_WORDS))
    with bench.scratch() as folder:
        write_lines(one := folder / "one.txt", words[:1])
        write_lines(many := folder / "many.txt", words)
        commands: dict[str, list[object]] = {
            "korpu --help": [*KORPU, "--help"],
            "korpu run --help": [*KORPU, "run", "--help"],
            "korpu translate --help": [*KORPU, "translate", "--help"],
            "one word, command": [*KORPU, "translate", run, words[0]],
            "one word, Python": [sys.executable, "-c", IN_PYTHON, run, one],
            f"{len(words):,} words, command": [*KORPU, "translate", run, "--file", many],
            f"{len(words):,} words, Python": [sys.executable, "-c", IN_PYTHON, run, many],
            "export a draft": [*KORPU, "export", run, "--force", "--draft", folder / "draft.xlsx"],
            "export both .vec files": [*KORPU, "export", run, "--force", "--vectors", folder / "vectors"],
        }
        if shutil.which("make"):
            commands["make help"] = ["make", "-C", ROOT, "help"]
        if rerun:
            commands["rerun with nothing to do"] = [*KORPU, "run", *rerun]
        else:
            say("  skipped the rerun: no --run-arguments were given")
        for action, command in commands.items():
            if (cost := bench.execute(*command).cost).seconds < QUICK_SECONDS:
                cost = bench.execute(*command).cost
            yield {
                "Action": action,
                "Source words": len(translator.words),
                "Seconds": cost.seconds,
                "MB": megabytes(cost.peak),
            }

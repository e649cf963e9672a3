"""The `korpu` command. Each subcommand is a module with `add_options` and `main`, loaded only when used."""

import sys
from importlib import import_module
from typing import NoReturn

from korpu.errors import KorpuError
from korpu.pipeline.options import Parser
from korpu.pipeline.process import run_program

COMMANDS = {
    "run": "from corpora and dictionaries to a model and its report",
    "translate": "translate words",
    "export": "write a drafted dictionary, or aligned vectors",
    "compare": "test whether one method beats another",
    "paper": "rebuild the tables of Hakimi Parizi and Cook (2021)",
    "edeflip": "rebuild the study of Abioye and Ge",
    "clean": "delete what korpu wrote, except downloads",
}


def dispatch() -> int | None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print("usage: korpu COMMAND [options]\n\nWord translation for languages with little data.\n")
        print("\n".join(f"  {command:<11}{summary}" for command, summary in COMMANDS.items()))
        print("\n`korpu COMMAND --help` lists a command's options.")
        return 0
    if name == "--version":
        from importlib.metadata import version

        print(f"korpu {version('korpu')}")
        return 0
    if name not in COMMANDS:
        raise KorpuError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
    command = import_module(f"korpu.commands.{name}")
    parser = Parser(f"korpu {name}", command.__doc__)
    command.add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    options.arguments = arguments
    return command.main(options)


def main() -> NoReturn:
    run_program(dispatch)

"""Running korpu's commands in the test's own process."""

import csv
import io
import sys
from contextlib import redirect_stdout
from unittest.mock import patch

from korpu.commands.main import dispatch

UNSEEN = "kitablarımızdan"
KORPU = [sys.executable, "-m", "korpu"]


def korpu_output(*arguments, stdin=b""):
    with (
        patch("sys.argv", ["korpu", *map(str, arguments)]),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        redirect_stdout(io.StringIO()) as output,
    ):
        dispatch()
    return output.getvalue()


def cells(text, delimiter="\t"):
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))

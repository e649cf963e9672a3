"""The `korpu` command in a child process: forked, which spares the imports, or started afresh."""

import io
import os
import subprocess
import sys
import tempfile
import traceback

from korpu.commands.main import main

WRITING_EVENTS = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link"}


class Forked:
    """`prepare` runs in the child, before the command."""

    def __init__(self, *arguments, prepare=None):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.pid = os.fork()
        if self.pid:
            return
        status = 99
        try:
            sys.stdout = sys.stderr = io.TextIOWrapper(self._log, encoding="utf-8")
            sys.argv = ["korpu", *map(str, arguments)]
            if prepare:
                prepare()
            main()
        except SystemExit as ending:
            status = ending.code
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stdout.flush()
            os._exit(status)

    def wait(self):
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self._log:
            self._log.seek(0)
            self.output = self._log.read().decode()
        return self


def korpu(*arguments, status=0, prepare=None):
    """What the command printed on both streams, given that it ends with `status`."""
    child = Forked(*arguments, prepare=prepare).wait()
    assert child.status == status, child.output
    return child.output


def python(*arguments, environment=None, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **how}
    return subprocess.run([sys.executable, *map(str, arguments)], env=os.environ | (environment or {}), **how)


def before_each_write(action):
    """In a child only, as it cannot be undone: call `action(event, path)` before each change to files."""

    def hook(event, arguments):
        opens = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if opens or event in WRITING_EVENTS:
            action(event, str(arguments[0]))

    sys.addaudithook(hook)

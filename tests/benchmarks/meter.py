"""Run a command and write its cost as JSON: meter.py REPORT WATCH_THREADS COMMAND...

It is a process of its own because a child's peak memory starts from its parent's.
"""

import json
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.01


def seconds_with_threads(child: subprocess.Popen[bytes]) -> float:
    """How long the child had more than one thread. Programs of word2vec's kind have them only to train."""
    import psutil

    process, moments = psutil.Process(child.pid), []
    while child.poll() is None:
        with suppress(psutil.Error):
            if process.num_threads() > 1:
                moments.append(time.perf_counter())
        time.sleep(POLL_SECONDS)
    return moments[-1] - moments[0] if moments else 0.0


if __name__ == "__main__":
    report, watch, *command = sys.argv[1:]
    started = time.perf_counter()
    child = subprocess.Popen(command)
    threaded = seconds_with_threads(child) if watch == "True" else 0.0
    status, seconds = child.wait(), time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = {"seconds": seconds, "threaded_seconds": threaded, "peak": peak}
    Path(report).write_text(json.dumps(cost), encoding="utf-8")
    sys.exit(status)

import os
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from korpu.pipeline.run import Run
from korpu.pipeline.runner import run_pipeline
from korpu.threads import set_thread_count, usable_cores
from loopback import no_network
from sample import sample_arguments


@pytest.fixture(scope="session", autouse=True)
def offline():
    """Downloads go to a closed loopback port, unless a test starts its own services."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in no_network().items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("KORPU_REAL_DATA")):
        pytest.skip("KORPU_REAL_DATA does not name a folder of real corpora and dictionaries")
    return Path(folder)


@dataclass
class SampleRun(Run):
    arguments: list = field(default_factory=list)


@pytest.fixture(scope="session")
def sample_run(offline, tmp_path_factory):
    """A finished run on data/sample. Tests share it: copy `.work` before changing anything."""
    methods = ["--method", "korpu", "--method", "hakimi", "--method", "vecmap"]
    arguments = sample_arguments(tmp_path_factory.mktemp("sample"), *methods)
    run = run_pipeline(arguments)
    set_thread_count(usable_cores())
    return SampleRun(run.work, run.name, run.source, run.target, arguments=arguments)

"""Signals, kills, full disks and rival jobs lose nothing."""

import errno
import itertools
import json
import os
import random
import resource
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from korpu.pipeline.runner import run_pipeline
from korpu.threads import set_thread_count, usable_cores
from korpu.training import loop
from korpu.translation.description import find_model
from korpu.translation.model import Model
from processes import Forked, before_each_write, korpu
from sample import FILES, contents, excerpt, tiny_arguments

KILLS = 50
CHECKPOINT_TICKS = 100


@pytest.fixture(scope="module", autouse=True)
def repeatable_and_quick():
    """Training's clock ticks once a batch. Nothing is synced: only a power cut would show that."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "time", SimpleNamespace(monotonic=itertools.count().__next__))
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


def outputs(work):
    """What a finished run shows, by content."""
    shown = contents(work / "az-en")
    return {name: digest for name, digest in shown.items() if not name.endswith(("lock", "01_fetch.json"))}


def leftovers(work):
    return [*work.rglob("*.partial"), *work.rglob("checkpoint")]


@dataclass
class Rerun:
    """A finished run, and a second command on other text, for which every stage has work."""

    before: Path
    after: Path
    files: dict
    writes: int = 0

    def command(self, work):
        methods = ["--method", "procrustes", "--method", "hakimi"]
        return [
            "run",
            *tiny_arguments(work, *methods, "--checkpoint-seconds", CHECKPOINT_TICKS, files=self.files),
        ]

    def copy(self, work):
        shutil.rmtree(work, ignore_errors=True)
        return shutil.copytree(self.before, work)

    def assert_usable(self, work):
        model = find_model(work / "az-en", None)
        whole = [contents(find_model(known / "az-en", None)) for known in (self.before, self.after)]
        assert contents(model) in whole
        assert Model.load(model).spaces
        for name in ("results.json", "predictions.jsonl"):
            whole = [(known / "az-en" / name).read_bytes() for known in (self.before, self.after)]
            assert (work / "az-en" / name).read_bytes() in whole

    def assert_recovers(self, work):
        korpu(*self.command(work))
        assert outputs(work) == outputs(self.after)
        assert not leftovers(work)


@pytest.fixture(scope="module")
def rerun(repeatable_and_quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rerun")

    def files(first):
        source, target = (excerpt(code, folder / f"{code}{first}.xml", 40, first) for code in ("az", "en"))
        return FILES | {"--corpus": source, "--target-corpus": target}

    # In this process, so that every child finds the kernels loaded.
    run_pipeline(Rerun(folder, folder, files(0)).command(folder / "before")[1:])
    set_thread_count(usable_cores())
    rerun = Rerun(folder / "before", folder / "after", files(40))
    counted = korpu(
        *rerun.command(rerun.copy(rerun.after)), prepare=lambda: before_each_write(lambda *_: print("WRITE"))
    )
    rerun.writes = counted.count("WRITE")
    assert outputs(rerun.before) != outputs(rerun.after)
    return rerun


def test_a_kill_at_any_point_leaves_a_usable_model_and_a_run_that_recovers(rerun, tmp_path):
    work = tmp_path / "work"
    for point in random.Random(0).sample(range(rerun.writes), KILLS):
        writes = itertools.count()

        def die(event, path, point=point, writes=writes):
            if next(writes) == point:
                os.kill(os.getpid(), signal.SIGKILL)

        rerun.copy(work)
        korpu(*rerun.command(work), status=-signal.SIGKILL, prepare=lambda die=die: before_each_write(die))
        rerun.assert_usable(work)
        rerun.assert_recovers(work)


def test_a_failed_run_leaves_translations_drafts_and_comparisons_as_they_were(sample_run, tmp_path):
    work = shutil.copytree(sample_run.work, tmp_path / "work")

    def uses(draft):
        korpu("export", "az-en", "--work", work, "--draft", draft)
        translations = korpu("translate", "az-en", "--work", work, "kitablarımızdan")
        return draft.read_bytes(), translations, korpu("compare", "az-en", "korpu", "vecmap", "--work", work)

    before = uses(tmp_path / "before.tsv")
    other_text = excerpt("az", tmp_path / "az.xml")
    korpu("run", *sample_run.arguments, "--work", work, "--corpus", other_text, "--lr", 50, status=1)
    assert uses(tmp_path / "after.tsv") == before


def test_a_full_disk_at_any_point_is_reported_and_leaves_nothing_half_written(rerun, tmp_path):
    work = tmp_path / "work"
    for point in random.Random(1).sample(range(rerun.writes * 2 // 3), 8):
        writes = itertools.count()

        def fill(event, path, point=point, writes=writes):
            if next(writes) >= point and event in ("open", "os.link"):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

        rerun.copy(work)
        output = korpu(*rerun.command(work), status=1, prepare=lambda fill=fill: before_each_write(fill))
        assert "No space left on device" in output.splitlines()[-1]
        assert {name.rpartition(".partial/")[2] for name in contents(work) if ".partial" in name} <= {
            "checkpoint/state"
        }
        rerun.assert_usable(work)
        rerun.assert_recovers(work)


@pytest.mark.parametrize("size", [2_000, 70_000, 150_000])
def test_a_write_that_is_cut_short_is_never_taken_for_finished(rerun, tmp_path, size):
    work = rerun.copy(tmp_path / "work")
    output = korpu(
        *rerun.command(work),
        status=1,
        prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert output.splitlines()[-1].startswith("korpu: error: ")
    rerun.assert_usable(work)
    rerun.assert_recovers(work)


def signal_in_batch(number, batch):
    """Have the child signal itself while it trains its `batch`-th batch."""
    new_scratch, batches = loop.new_scratch, itertools.count(1)

    def signalling(*arguments):
        if next(batches) == batch:
            os.kill(os.getpid(), number)
        return new_scratch(*arguments)

    loop.new_scratch = signalling


@pytest.mark.parametrize("method", ["procrustes", "hakimi"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
def test_training_resumes_bit_for_bit(rerun, tmp_path, method, number):
    def command(work, seconds):
        more = ["--method", method, "--epochs", 3, "--until", "train", "--checkpoint-seconds", seconds]
        return ["run", *tiny_arguments(tmp_path / work, *more, "--score-only", files=rerun.files)]

    def prepare():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal_in_batch(number, CHECKPOINT_TICKS + 20)

    # Only a kill depends on the timed checkpoints: the other two save one as they stop.
    seconds, status = (CHECKPOINT_TICKS, -number) if number == signal.SIGKILL else (3600, 130)
    korpu(*command("broken", seconds), status=status, prepare=prepare)
    assert "resuming at" in korpu(*command("broken", seconds))
    korpu(*command("unbroken", 3600))
    assert contents(tmp_path / "broken", "cache/vectors/*/**/*.npy")
    assert contents(tmp_path / "broken", "cache/**/*.npy") == contents(
        tmp_path / "unbroken", "cache/**/*.npy"
    )


def test_what_a_killed_job_left_goes_when_another_recipe_is_built(rerun, tmp_path):
    def die(event, path):
        if event == "os.rename" and "manifest" in path:
            os.kill(os.getpid(), signal.SIGKILL)

    korpu(*rerun.command(tmp_path), status=-signal.SIGKILL, prepare=lambda: before_each_write(die))
    assert leftovers(tmp_path)
    korpu("run", *tiny_arguments(tmp_path, "--until", "clean"))
    assert not leftovers(tmp_path)


def test_jobs_that_want_the_same_outputs_make_each_once(rerun, tmp_path):
    jobs = [Forked(*rerun.command(tmp_path), "--name", name) for name in ("az-en", "az-en", "other")]
    logs = "".join(job.wait().output for job in jobs)
    assert [job.status for job in jobs] == [0, 0, 0], logs
    assert logs.count("MB of text") == 2
    assert logs.count("Nothing to do") == 1
    assert outputs(tmp_path) == outputs(rerun.after)
    assert json.loads((tmp_path / "other" / "results.json").read_bytes())


@pytest.mark.parametrize("method", ["procrustes", "hakimi"])
def test_a_diverging_run_ends_with_a_message_and_keeps_the_previous_model(rerun, tmp_path, method):
    work = rerun.copy(tmp_path / "work")
    more = ["--method", method, "--lr", 50, "--epochs", 20, "--checkpoint-seconds", 0]
    for _ in range(2):
        output = korpu("run", *tiny_arguments(work, *more, files=rerun.files), status=1)
        assert "diverged" in output and "lower --lr" in output and "resuming" not in output
        assert not leftovers(work)
        assert contents(work, "az-en/models/**/*") == contents(rerun.before, "az-en/models/**/*")
        rerun.assert_usable(work)

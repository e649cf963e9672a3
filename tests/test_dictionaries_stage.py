import argparse
from importlib import import_module

import pytest

from korpu.errors import KorpuError
from korpu.lexicon.lexicon import Lexicon
from korpu.pipeline.run import STAGES, Run, stage_file

FIRST_STAGES = [import_module(f"korpu.stages.{stage_file(name)}").STAGE for name in STAGES[:4]]


@pytest.fixture
def prepare(tmp_path):
    """Run the first four stages; return the run and the names of the stages that had work to do."""

    def run_stages(*arguments, **files):
        parser = argparse.ArgumentParser()
        for stage in FIRST_STAGES:
            stage.add_options(parser.add_argument_group(stage.name))
        files = {"corpus": "Su ev kitab.\n" * 5, "target-corpus": "Water house book.\n" * 5, **files}
        for option, text in files.items():
            (tmp_path / option).write_bytes(text.encode())
        options = parser.parse_args([*arguments, *(f"--{option}={tmp_path / option}" for option in files)])
        run = Run(tmp_path / "work", "az-en", "az", "en")
        for stage in FIRST_STAGES:
            stage.check and stage.check(run, options)
        return run, [stage.name for stage in FIRST_STAGES if stage.execute(run, options)]

    return run_stages


def test_the_stage_hands_over_a_lexicon_and_reruns_only_for_a_change(prepare):
    files = {"dict": "water,su\nhouse,ev\n", "test": "ev house\n"}
    run, _ = prepare(**files)
    lexicon = Lexicon.load(run.artifact(run.read("dictionaries")["lexicon"]).path)
    assert (lexicon.train, lexicon.tests["iv"]) == ([("su", "water")], {"ev": ["house"]})
    assert prepare(**files)[1] == []
    assert prepare("--min-count=2", **files)[1] == ["dictionaries"]


def test_a_malformed_dictionary_fails_before_any_work(prepare, tmp_path):
    with pytest.raises(KorpuError, match="no az-en word pairs"):
        prepare(dict="su\nev\n")
    assert not (tmp_path / "work" / "cache").exists()


@pytest.mark.parametrize(
    ("arguments", "files", "cause"),
    [
        ([], {"dict": "ujë\twater\n"}, "shares no word with the az corpus"),
        ([], {"dict": "su\twater\n", "test": "ujë\twater\n"}, "test shares no word"),
        ([], {"dict": "su\tjuice\nqapı\thouse\n"}, "no pair of dict has both words"),
        ([], {"dict": "su\twater\n", "test": "su\twater\n"}, "only test words are left"),
        ([], {}, "no word is spelled alike"),
        (["--min-count=6"], {"dict": "su\twater\n"}, "no word occurs 6 times"),
    ],
)
def test_a_run_with_nothing_to_learn_from_stops(prepare, arguments, files, cause):
    with pytest.raises(KorpuError, match=cause):
        prepare(*arguments, **files)

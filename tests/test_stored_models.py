"""Models stored by each released format keep opening and keep their answers.

Each archive in tests/models is a default-method model of data/sample, with what it answered when it was made.
"""

import json
import tarfile
from pathlib import Path

import pytest

import korpu
from korpu.translation.description import MODEL_FORMAT

MODELS = Path(__file__).with_name("models")


@pytest.mark.parametrize("version", range(1, MODEL_FORMAT + 1))
def test_stored_model_gives_the_same_translations(version, tmp_path):
    with tarfile.open(MODELS / f"format-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    forward = korpu.load(tmp_path)
    recorded = json.loads((MODELS / f"format-{version}.json").read_bytes())
    for model in (forward, forward.reversed()):
        expected = recorded[model.source]
        for answer in model.translate(list(expected), k=1):
            status, translation, score = expected[answer.word]
            assert (answer.status, answer.translations[0].word) == (status, translation)
            assert answer.translations[0].score == pytest.approx(score, abs=0.01)

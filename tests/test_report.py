import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

import korpu
from korpu.evaluation.predictions import PREDICTIONS, read_predictions, write_predictions
from korpu.evaluation.results import RESULTS
from korpu.pipeline.runner import run_pipeline
from korpu.report.charts import pair_map
from korpu.report.diagnosis import limitations, verdict
from korpu.report.outcome import Outcome, Scores
from korpu.report.page import write_report
from korpu.report.summary import closing_summary
from korpu.report.tsne import layout
from sample import FILES, sample_arguments
from translating import korpu_output

AWKWARD = ["<b>", "</script><i>", 'צה"ל', "বাংলা", "ọ̀rọ̀", "&amp;"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


def report_of(run):
    return Page((run.folder / "report.html").read_text(encoding="utf-8"))


def test_the_report_is_complete_and_offline(sample_run):
    page, scores = report_of(sample_run), Scores(sample_run.folder)
    assert page.tags.count("svg") == 3
    assert not page.attributes & {"src", "href"}
    assert {item.word for item in scores.predictions("korpu")} <= set(page.texts)
    for method in scores.methods:
        assert "{:.1f}–{:.1f}".format(*scores.served(method)["iv"]["p_at_1_interval"]) in page.texts


def test_words_stay_text(sample_run, tmp_path):
    shutil.copy(sample_run.folder / RESULTS, tmp_path)
    predictions = read_predictions(sample_run.folder / PREDICTIONS)
    awkward = {"word": AWKWARD[0], "gold": AWKWARD, "translations": AWKWARD}
    write_predictions(tmp_path / PREDICTIONS, (replace(item, **awkward) for item in predictions))
    write_report(sample_run, tmp_path, tmp_path / "report.html")
    chart = pair_map([(word, word) for word in AWKWARD], np.zeros((len(AWKWARD), 2, 2)))
    for page in (Page((tmp_path / "report.html").read_text(encoding="utf-8")), Page(chart)):
        assert set(AWKWARD) <= set(page.texts)
        assert "i" not in page.tags


def test_a_weak_result_is_called_weak_with_reasons(sample_run, tmp_path):
    weak = {"p_at_1": 4.0, "coverage": 12.0, "n": 30}
    (tmp_path / RESULTS).write_bytes(
        json.dumps([row | weak for row in Scores(sample_run.folder).rows]).encode()
    )
    outcome = Outcome(sample_run, Scores(tmp_path))
    assert "weak" in verdict(outcome)
    for reason in ("Azerbaijani corpus is small", "Coverage is low: only 12%", "few test words (30)"):
        assert reason in " ".join(limitations(outcome))


def test_a_handful_of_test_words_earns_no_praise(sample_run, tmp_path):
    rows = [row | {"p_at_1": 100.0, "n": 7} for row in Scores(sample_run.folder).rows]
    (tmp_path / RESULTS).write_bytes(json.dumps(rows).encode())
    assert "too few test words" in verdict(Outcome(sample_run, Scores(tmp_path)))


def test_a_run_without_test_words(sample_run, tmp_path):
    work = shutil.copytree(sample_run.work, tmp_path / "work")
    model = korpu.load(sample_run.folder)
    lines = [f"{word}\t{found}\n" for word in model.words[:200] for found in model.look_up(word)]
    (pairs := tmp_path / "pairs.tsv").write_text("".join(lines), encoding="utf-8")
    (test := tmp_path / "test.tsv").write_text("kitab\tvolume\nbeşik\tschool\n", encoding="utf-8")
    files = FILES | {"--dict": pairs, "--test": test}
    run = run_pipeline(sample_arguments(work, "--method", "vecmap", "--name", "few", files=files))
    assert Scores(run.folder).rows == []
    text = " ".join(report_of(run).texts)
    assert "Accuracy was not measured" in text
    assert "Few word pairs" in text
    assert "Accuracy was not measured" in closing_summary(run)


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_layout_of_very_few_points(count):
    points = layout(np.eye(8)[:count])
    assert points.shape == (count, 2)
    assert np.isfinite(points).all()


def test_a_layout_keeps_pairs_together():
    random = np.random.default_rng(0)
    points = layout(random.normal(size=(30, 16)).repeat(2, axis=0) + 0.05 * random.normal(size=(60, 16)))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 2 * np.eye(60)
    assert np.mean(distances.argmin(axis=1) == np.arange(60) ^ 1) > 0.9


def test_the_closing_summary_and_its_next_commands(sample_run, tmp_path, monkeypatch):
    (work := tmp_path / "my 'work'").symlink_to(sample_run.work)
    monkeypatch.setattr("sys.argv", [".venv/bin/korpu", "run"])
    monkeypatch.chdir(tmp_path)
    summary = closing_summary(replace(sample_run, work=work))
    assert f"{Scores(sample_run.folder).served('korpu')['iv']['p_at_1']:.1f}" in summary
    assert any("→" in line and "outside the vocabulary" in line for line in summary.splitlines())
    translate, export = map(shlex.split, summary.partition("Next:\n")[2].splitlines())
    assert translate[0] == export[0] == ".venv/bin/korpu"
    assert f"{translate[-1]}\t1\t" in korpu_output(*translate[1:])
    korpu_output(*export[1:])
    assert (tmp_path / export[-1]).exists()


def test_the_closing_summary_loads_no_model():
    code = "import sys, korpu.report.summary; print({'numba', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"

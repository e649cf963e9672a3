"""The benchmark's runner, on made-up data and without peers."""

import bz2
import json
import random
import subprocess
import sys

from sample import ROOT

RUNNER = ROOT / "tests/benchmarks/run.py"
WORDS = [first + second for first in "bcdfgh" for second in ("an", "el", "ir", "os", "ut")]
NOT_FOR_TRAINING = "requests sklearn matplotlib anyascii openpyxl iso639"


def test_threads_needs_only_trainings_packages_and_a_missing_peer_is_skipped(tmp_path):
    generator = random.Random(0)
    for folder in ("reference", "dictionaries/muse", "absent"):
        (tmp_path / folder).mkdir(parents=True)
    for code in ("tr", "en"):
        text = "".join(" ".join(generator.choices(WORDS, k=10)) + "\n" for _ in range(200))
        (tmp_path / f"reference/{code}.txt.bz2").write_bytes(bz2.compress(text.encode()))
    for part, words in (("", WORDS), (".0-5000", WORDS[:20]), (".5000-6500", WORDS[20:])):
        pairs = "".join(f"{word}\t{word}\n" for word in words)
        (tmp_path / f"dictionaries/muse/tr-en{part}.txt").write_text(pairs, encoding="utf-8")
    for package in NOT_FOR_TRAINING.split():
        (tmp_path / f"absent/{package}.py").write_text("raise ImportError", encoding="utf-8")

    options = ["--only", "threads", "duong", "--size", "tiny", "--threads", "2"]
    done = subprocess.run(
        ["env", f"PYTHONPATH={tmp_path / 'absent'}", sys.executable, RUNNER, *options,
         "--data", tmp_path, "--work", tmp_path / "out"],
        capture_output=True,
        encoding="utf-8",
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert "duong, tiny: skipped: no --duong was given" in done.stdout
    (result,) = json.loads((tmp_path / "out/results.json").read_bytes())
    assert [row["Threads"] for row in result["rows"]] == [1, 2, 1, 2]
    assert all(row["Accuracy"].endswith("of 10") for row in result["rows"])
    assert "| hakimi | 4,000 tokens x 1 | 2 |" in (tmp_path / "out/results.md").read_text(encoding="utf-8")

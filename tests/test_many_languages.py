"""`korpu run` with several languages, here and through a launcher."""

import shlex
import shutil
import subprocess

import pytest

from processes import korpu, python
from sample import FILES, excerpt, tiny_arguments


@pytest.fixture
def arguments(tmp_path):
    """Sample text stands in for az and tr. hi has no corpus, and the dictionary does not fit de's."""
    for first, code in enumerate(("az", "tr")):
        excerpt("az", tmp_path / f"{code} text.xml", first=first)
    (tmp_path / "de text.xml").write_bytes(b"der hund sieht die katze\n" * 9)
    for code in ("az", "tr", "hi", "de"):
        shutil.copyfile(FILES["--dict"], tmp_path / f"{code}.tsv")
    files = FILES | {"--corpus": tmp_path / "{lang} text.xml", "--dict": tmp_path / "{lang}.tsv"}
    return tiny_arguments(tmp_path / "work", files=files)[1:]


def summary(work):
    header, *rows = (work / "korpu-summary.tsv").read_text(encoding="utf-8").splitlines()
    return {row.split("\t")[0]: dict(zip(header.split("\t"), row.split("\t"), strict=True)) for row in rows}


def assert_two_of_four_finished(work, output):
    table = summary(work)
    assert list(table) == ["hi-en", "az-en", "de-en", "tr-en"]
    assert "hi text.xml does not exist" in table["hi-en"]["status"]
    assert "shares no word with the de corpus" in table["de-en"]["status"]
    for name in ("az-en", "tr-en"):
        assert table[name]["status"] == "ok" and int(table[name]["iv_n"]) > 0
    for kind in ("text", "tokens", "vectors"):
        assert len(list(work.glob(f"cache/{kind}/en-*"))) == 1
    assert output.count("  en: ") == 2, "English is cleaned once and tokenized once"
    assert "iv_p_at_1" in output


def test_languages_share_english_and_go_on_past_failures(arguments, tmp_path):
    output = korpu("run", "hi", "az", "de", "tr", *arguments, status=1)
    assert_two_of_four_finished(tmp_path / "work", output)
    assert output.index("does not exist") < output.index("fetch: done")
    assert korpu("run", "az", "tr", "az", *arguments).count("Nothing to do") == 2


def test_a_launcher_gets_a_job_for_each_language(arguments, tmp_path):
    launcher = shlex.join(["sh", "-c", 'echo launched; exec "$@"', "launcher"])
    command = ["-m", "korpu", "run", "hi", "az", "de", "tr", "--launch", launcher, *arguments]
    result = python(*command, stderr=subprocess.STDOUT)
    assert result.returncode == 1
    assert_two_of_four_finished(tmp_path / "work", result.stdout)
    assert result.stdout.count("| launched") == 3


def test_a_job_that_dies_is_reported_without_earlier_scores(arguments, tmp_path):
    korpu("run", "az", "tr", *arguments)
    korpu("run", "az", "tr", *arguments, "--launch", "sh -c 'exit 7'", status=1)
    row = summary(tmp_path / "work")["tr-en"]
    assert (row["iv_p_at_1"], row["status"]) == ("-", "failed: its job ended with status 7")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--corpus", FILES["--corpus"]], "put {lang} in it"),
        (["--name", "trial"], "put {lang} in it"),
        (["--launch", "no-such-scheduler -c 4"], "installed program"),
    ],
)
def test_mistakes_that_concern_every_language_stop_the_command(arguments, tmp_path, more, message):
    assert message in korpu("run", "az", "tr", *arguments, *more, status=1)
    assert not (tmp_path / "work").exists()


def test_names_take_the_placeholder(arguments, tmp_path):
    korpu("run", "az", "tr", *arguments, "--name", "{lang}-trial", "--until", "fetch")
    assert list(summary(tmp_path / "work")) == ["az-trial", "tr-trial"]

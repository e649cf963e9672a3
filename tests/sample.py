"""How tests run the pipeline on data/sample."""

import bz2
from pathlib import Path

from korpu.pipeline.artifacts import file_sha256

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data" / "sample"
FILES = {
    "--corpus": SAMPLE / "az.xml.bz2",
    "--target-corpus": SAMPLE / "en.xml.bz2",
    "--dict": SAMPLE / "train.tsv",
    "--test": SAMPLE / "test.tsv",
}
SMALL = ["--dim", "32", "--epochs", "5", "--sample", "0.01", "--threads", "1"]


def sample_arguments(work, *more, files=FILES):
    """Arguments of `korpu run`. Later options win over earlier ones, but --dict and --method add up."""
    named = [part for option in files.items() for part in option]
    return list(map(str, ["az", "--work", work, *named, *SMALL, *more]))


def tiny_arguments(work, *more, files=FILES):
    """For tests of the plumbing, where scores do not matter: the quickest run that trains and maps."""
    method = [] if "--method" in more else ["--method", "procrustes"]
    return sample_arguments(work, "--dim", 8, "--epochs", 1, "--no-report", *method, *more, files=files)


def excerpt(code, path, pages=60, first=0):
    """Write some pages of a sample dump as a dump of their own."""
    head, *all_pages = bz2.decompress((SAMPLE / f"{code}.xml.bz2").read_bytes()).split(b"<page>")
    path.write_bytes(b"<page>".join([head, *all_pages[first : first + pages]]) + b"</mediawiki>")
    return path


def contents(folder, pattern="**/*"):
    """The digest of each file under a folder."""
    files = (path for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): file_sha256(path) for path in files}

"""How tests run the pipeline on data/sample."""

from pathlib import Path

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

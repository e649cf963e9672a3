import bz2
import gzip
import lzma
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

from korpu.errors import KorpuError
from korpu.formats.vectors import check_vectors, read_vectors, write_vectors
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.training.embedding import Embedding

LOWER, CASED = Normaliser(Orthography()), Normaliser(Orthography(keep_case=True))
VEC = "3 2\nsu 1 2 \nşəhər -0.5 2.5e-1 \nnan 3 4 \n".encode()
ROWS = [[1, 2], [-0.5, 0.25], [3, 4]]
FASTTEXT_WORDS = ["</s>", "Və", "və", "ọ̀rọ̀", "a"]
BUCKETS, DIM = 37, 3
MATRIX = np.random.default_rng(0).standard_normal((len(FASTTEXT_WORDS) + BUCKETS, DIM)).astype("<f4")


@pytest.fixture
def read(tmp_path):
    def from_bytes(data, limit=None, normaliser=LOWER):
        (path := tmp_path / "my vectors").write_bytes(data)
        return read_vectors(path, normaliser, limit)

    return from_bytes


def binary(end=b""):
    rows = zip(["su", "şəhər", "nan"], ROWS, strict=True)
    return b"3 2\n" + b"".join(word.encode() + b" " + struct.pack("<2f", *row) + end for word, row in rows)


def fasttext_model(version=12, buckets=BUCKETS, maxn=5, matrix=MATRIX, quantised=False):
    size, flag = len(FASTTEXT_WORDS), bytes([quantised]) if version else b""
    return b"".join(
        [
            struct.pack("<ii", 793712314, version) if version else b"",
            struct.pack("<12id", DIM, 5, 5, 1, 5, 1, 2, 2, buckets, 2, maxn, 100, 1e-4),
            struct.pack("<iiiq", size, size, 0, 99) + (struct.pack("<q", -1) if version else b""),
            *(word.encode() + struct.pack("<xqx", 50 - at) for at, word in enumerate(FASTTEXT_WORDS)),
            flag + struct.pack("<qq", size + buckets, DIM) + matrix.tobytes(),
            flag + struct.pack("<qq", size, DIM) + bytes(4 * size * DIM),
        ]
    )


def plain_fasttext_vector(word):
    rows = [FASTTEXT_WORDS.index(word)] if word in FASTTEXT_WORDS else []
    wrapped = "" if word == "</s>" else f"<{word}>"
    for length in range(2, 6):
        for start in range(len(wrapped) - length + 1):
            value = 2166136261
            for byte in wrapped[start : start + length].encode():
                value = (value ^ (byte | 0xFFFFFF00 if byte > 127 else byte)) * 16777619 % 2**32
            rows.append(len(FASTTEXT_WORDS) + value % BUCKETS)
    return MATRIX[rows].mean(axis=0)


@pytest.mark.parametrize(
    "data",
    [
        VEC,
        VEC[4:],
        VEC.rstrip(),
        VEC + b"\n\n",
        VEC.replace(b" \n", b"\r\n"),
        VEC.replace(b" ", b"\t"),
        VEC.decode().encode("utf-8-sig"),
        gzip.compress(VEC),
        bz2.compress(VEC),
        lzma.compress(VEC),
        binary(),
        binary(b"\n"),
        gzip.compress(binary()),
    ],
    ids=range(13),
)
def test_every_form_of_a_file_gives_the_same_vectors(read, data):
    embedding = read(data)
    assert embedding.vocabulary.words == ["su", "şəhər", "nan"]
    assert embedding.vectors.tolist() == ROWS
    assert embedding.vocabulary.counts.tolist() == [15, 7, 5]


def test_an_archive_gives_its_model_before_its_text(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "wiki.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", "about")
        archive.writestr("__MACOSX/._wiki.vec", "\0")
        archive.writestr("wiki.vec", VEC)
    assert read_vectors(path, LOWER, None).vectors.tolist() == ROWS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("wiki.bin", fasttext_model())
    assert check_vectors(path) == DIM
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(KorpuError, match=r"wiki\.zip is truncated"):
        check_vectors(path)


def test_odd_words(read):
    words = ["Su", "su", "\xa0", "a\u2028b\x85", "e\u0301", "é", "at a@b.c", "x" * 101, "", "son"]
    lines = [f"{word} {at} 0\n".encode() for at, word in enumerate(words)]
    embedding = read(b"11 2\n\xff\xfe 9 9\n" + b"".join(lines))
    assert embedding.vocabulary.words == ["su", "\xa0", "a\u2028b\x85", "é", "son"]
    assert embedding.vectors[:, 0].tolist() == [0, 2, 3, 4, 9]


def test_the_limit_counts_kept_words_and_ends_the_reading(read):
    assert read(b"9 1\nA 1\na 2\nb 3\nc oops", limit=2).vectors.tolist() == [[1], [3]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "does not begin"),
        (b"<html><body>Not found</body></html>", "does not begin"),
        (b"0 2\n", "no word vectors"),
        (b"2 2\na 1 2\n\nb 1 2 3\n", "line 4 has 3 numbers, not 2"),
        (b"a 1 2\nb 1\n", "line 2 has 1 numbers, not 2"),
        (b"2 3\na 1 2\nb 1 2\n", "line 2 has 2 numbers, not 3"),
        (b"a 1 2\nb nan 2\n", "line 2 holds NaN"),
        (b"a 1 2\nb 1 1e39\n", "line 2 holds NaN or infinity"),
        (b"1 2\nb 1,5 2,5\n", "other than numbers"),
        (b"4" + VEC[1:], "holds 3 vectors, but its first line says 4"),
        (b"1 4097\n", "4,097 dimensions"),
        (b"1 1\na 1\n" + b"b" * 3_000_000, "a line is over"),
        (gzip.compress(VEC)[:-9], "truncated"),
        (binary()[:-1], "ends within a vector"),
        (b"2" + binary()[1:], "goes on after"),
        (binary()[:-4] + struct.pack("<f", np.nan), "NaN"),
        (fasttext_model(version=13), "version 13"),
        (fasttext_model(quantised=True), "quantised"),
        (fasttext_model(maxn=10**9), "impossible"),
        (fasttext_model(matrix=MATRIX * np.inf), "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(read, data, cause):
    with pytest.raises(KorpuError, match=f"my vectors.*{cause}"):
        read(data)


@pytest.mark.parametrize("data", [fasttext_model(), binary()], ids=["fasttext", "word2vec"])
def test_a_binary_file_cut_anywhere_is_refused(read, data):
    for length in range(0, len(data), 3):
        with pytest.raises(KorpuError, match="my vectors"):
            read(data[:length])


@pytest.mark.parametrize(
    "data",
    [b"1000000000" + VEC[1:], b"1000000000" + binary()[1:], fasttext_model(buckets=10**9)],
    ids=["text", "binary", "fasttext"],
)
def test_a_header_that_claims_a_billion_rows_allocates_nothing(read, data):
    read(VEC)
    tracemalloc.start()
    with pytest.raises(KorpuError):
        read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize("version", [0, 11, 12])
def test_a_fasttext_model_composes_known_and_unknown_words(read, tmp_path, version):
    read(fasttext_model(version), normaliser=CASED).save(tmp_path)
    words = [*FASTTEXT_WORDS, "kitablarımızdan", "हिन्दी"]
    expected = [plain_fasttext_vector(word) for word in words]
    np.testing.assert_allclose(Embedding.load(tmp_path).lookup(words), expected, atol=1e-6)


def test_a_lowered_fasttext_word_keeps_the_vector_and_count_of_its_first_spelling(read):
    embedding = read(fasttext_model(), limit=3)
    assert embedding.vocabulary.words == ["</s>", "və", "ọ̀rọ̀"]
    assert embedding.vocabulary.counts.tolist() == [50, 49, 47]
    np.testing.assert_allclose(embedding.vectors[1], plain_fasttext_vector("Və"), atol=1e-6)


@pytest.mark.parametrize("name", ["toy-model", "crime-and-punishment"])
def test_real_models_match_their_text_twins(real_data, name):
    folder = real_data / "formats" / "fasttext"
    model, text = (read_vectors(folder / f"{name}{suffix}", CASED, None) for suffix in (".bin", ".vec"))
    assert model.vocabulary.words == text.vocabulary.words
    np.testing.assert_allclose(model.vectors, text.vectors, atol=1e-5)


@pytest.mark.parametrize("as_binary", [False, True])
def test_written_vectors_come_back_across_many_blocks(tmp_path, as_binary):
    vectors = np.random.default_rng(1).standard_normal((3000, 200)).astype(np.float32)
    words = ["two words", *(f"söz{at}" for at in range(1, len(vectors)))]
    write_vectors(path := tmp_path / "out", words, vectors, as_binary)
    embedding = read_vectors(path, LOWER, None)
    assert embedding.vocabulary.words == ["two_words", *words[1:]]
    np.testing.assert_allclose(embedding.vectors, vectors, rtol=0 if as_binary else 6e-6)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_vectors(path := tmp_path / "out.vec", ["a"], np.array([[0.5, 0]]))
    with pytest.raises(KorpuError, match="NaN"):
        write_vectors(path, ["a"], np.array([[np.nan, 0]]))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"1 2\na 0.500000 0\n"]

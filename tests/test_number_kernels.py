import random

import numpy as np

from korpu.formats.word2vec import parse_block, text_rows
from korpu.kernels.numbers import LONGEST_NUMBER


def any_floats():
    generator = np.random.default_rng(0)
    patterns = generator.integers(0, 2**32, 5000, dtype=np.uint32).view(np.float32)
    edges = [0, 1, 10, 0.1, 1e-4, 9.999999e-5, 0.9999999, 9.999999, 1e-45, np.finfo(np.float32).max]
    return np.concatenate([patterns[np.isfinite(patterns)], generator.normal(0, 0.1, 5000), edges]).astype(
        "f4"
    )


def test_parsing_agrees_with_python():
    values = any_floats().tolist()
    fields = [form % value for form in ("%.5g", "%.8E", "%r", "%+.30f") for value in values]
    fields += [
        "1.",
        ".5",
        "-0",
        "007",
        "1e-999",
        "0e999",
        "0." + "0" * 200 + "1e201",
        "1" + "0" * 200 + "e-200",
    ]
    batch = parse_block("".join(f"w {field}\n" for field in fields).encode(), 1)
    assert not batch.fault
    np.testing.assert_array_equal(batch.vectors[:, 0], np.array([float(field) for field in fields], "f4"))


def test_parsing_refuses_what_python_refuses():
    generator = random.Random(0)
    for _ in range(3000):
        field = "".join(generator.choices("019.-+eEx", k=generator.randint(1, 6)))
        try:
            expected = [[np.float32(float(field))]] if abs(float(field)) < 3.4e38 else []
        except ValueError:
            expected = []
        assert parse_block(f"w {field}\n".encode(), 1).vectors.tolist() == expected, field


def test_printing_agrees_with_python():
    values = any_floats()
    fields = bytes(text_rows([b"w"], values[None])).split()[1:]
    expected = [float(f"{value:.6g}") for value in values.tolist()]
    # Python rounds an exact half to even, and the kernel rounds it up.
    np.testing.assert_allclose(list(map(float, fields)), expected, rtol=1e-5)
    assert np.mean(np.array(list(map(float, fields))) == expected) > 0.998
    assert max(map(len, fields)) < LONGEST_NUMBER

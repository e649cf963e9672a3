"""Rows of decimal numbers, as a .vec file holds them, to and from float32."""

import numpy as np

from korpu.kernels.compiler import kernel, step

TAB, NEWLINE, RETURN, SPACE, PLUS, MINUS, POINT, ZERO, LOWER_E = b"\t\n\r +-.0e"
LARGEST_EXPONENT = 100
POWERS_OF_TEN = 10.0 ** np.arange(-LARGEST_EXPONENT, LARGEST_EXPONENT + 1)
FULL_MANTISSA = 10**17
# Halfway between the largest float32 and 2**128.
FLOAT32_OVERFLOW = 2.0**128 - 2.0**103
DIGITS = 6
LONGEST_NUMBER = len(" -0.000123456")
DIGIT_TRIPLES = np.frombuffer("".join(f"{number:03}" for number in range(1000)).encode(), np.uint8)


@step
def byte_at(text: np.ndarray, at: int) -> int:
    # An unsigned index spares the test for a negative one.
    return np.int64(text[np.uint64(at)])  # type: ignore[return-value]


@step
def is_digit(byte: int) -> bool:
    return ZERO <= byte <= ZERO + 9


@step
def is_gap(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB) | (byte == RETURN)


@step
def parse_exponent(text: np.ndarray, at: int) -> tuple[int, int]:
    """Read the signed integer at `at`. The position returned is -1 if there is none."""
    sign = byte_at(text, at)
    at += (sign == MINUS) | (sign == PLUS)
    first, exponent = at, 0
    while is_digit(byte_at(text, at)):
        exponent = min(10 * exponent + byte_at(text, at) - ZERO, 10**9)
        at += 1
    return -exponent if sign == MINUS else exponent, at if at > first else -1


@step
def parse_number(text: np.ndarray, at: int) -> tuple[float, int]:
    """Return the number at `at` and the position after it, or -1 if it is no finite float32."""
    sign = byte_at(text, at)
    at += (sign == MINUS) | (sign == PLUS)
    first, mantissa, exponent = at, 0, 0
    while is_digit(byte_at(text, at)):
        if mantissa < FULL_MANTISSA:
            mantissa = 10 * mantissa + byte_at(text, at) - ZERO
        else:
            exponent += 1
        at += 1
    if byte_at(text, at) == POINT:
        first += 1
        at += 1
        while is_digit(byte_at(text, at)):
            if mantissa < FULL_MANTISSA:
                mantissa = 10 * mantissa + byte_at(text, at) - ZERO
                exponent -= 1
            at += 1
    if at == first:
        return 0.0, -1
    if byte_at(text, at) | 0x20 == LOWER_E:
        stated, at = parse_exponent(text, at + 1)
        exponent += stated
    value = (
        mantissa * POWERS_OF_TEN[max(-LARGEST_EXPONENT, min(exponent, LARGEST_EXPONENT)) + LARGEST_EXPONENT]
    )
    return value * (1 - 2 * (sign == MINUS)), at if value < FLOAT32_OVERFLOW else -1


@step
def parse_vector(text: np.ndarray, at: int, vector: np.ndarray) -> int:
    """Return the position of the line's end, or -1 unless the rest of the line is exactly the vector."""
    for column in range(len(vector)):
        if not is_gap(byte_at(text, at)):
            return -1
        while is_gap(byte_at(text, at)):
            at += 1
        vector[column], at = parse_number(text, at)
        if at < 0:
            return -1
    while is_gap(byte_at(text, at)):
        at += 1
    return at if byte_at(text, at) == NEWLINE else -1


@kernel
def parse_rows(text: np.ndarray, at: int, vectors: np.ndarray, spans: np.ndarray) -> tuple[int, int]:
    """Read lines of a word and its numbers from `text[at:]`, which must end in a newline.

    Row r's word is `text[spans[r, 0]:spans[r, 1]]`. Stops at the first line of any other shape, and
    returns the number of rows read and the position reached.
    """
    row = 0
    while at < len(text) and row < len(vectors):
        stop = at
        while not is_gap(byte_at(text, stop)) and byte_at(text, stop) != NEWLINE:
            stop += 1
        end = parse_vector(text, stop, vectors[row])
        if end < 0:
            break
        spans[row, 0], spans[row, 1] = at, stop
        row, at = row + 1, end + 1
    return row, at


@step
def put(text: np.ndarray, at: int, byte: int) -> int:
    text[np.uint64(at)] = byte
    return at + 1


@step
def print_number(value: float, text: np.ndarray, at: int) -> int:
    """Write six significant digits, with an exponent outside 0.0001 to 10. Returns the end."""
    put(text, at, MINUS)
    at += value < 0
    size = abs(np.float64(value))
    exponent = int((size >= 0.001) + (size >= 0.01) + (size >= 0.1) + (size >= 1.0) - 4)
    if size == 0:
        return put(text, at, ZERO)
    if not 0.0001 <= size < 10:
        exponent = int(np.floor(np.log10(size)))
    digits = int(size * POWERS_OF_TEN[LARGEST_EXPONENT + DIGITS - 1 - exponent] + 0.5)
    if digits >= 10**DIGITS:
        digits, exponent = digits // 10, exponent + 1
    fraction = -4 <= exponent < 0
    if fraction:
        for place in range(5):
            put(text, at + place, POINT if place == 1 else ZERO)
        at += 1 - exponent
    else:
        at += 1
    high, low = divmod(digits, 1000)
    for place in range(3):
        put(text, at + place, byte_at(DIGIT_TRIPLES, 3 * high + place))
        put(text, at + place + 3, byte_at(DIGIT_TRIPLES, 3 * low + place))
    if fraction:
        return at + DIGITS
    put(text, at - 1, byte_at(text, at))
    put(text, at, POINT)
    at += DIGITS
    if exponent:
        at = put(text, put(text, at, LOWER_E), MINUS if exponent < 0 else PLUS)
        at = put(text, put(text, at, ZERO + abs(exponent) // 10), ZERO + abs(exponent) % 10)
    return at


@kernel
def print_rows(words: np.ndarray, bounds: np.ndarray, vectors: np.ndarray, text: np.ndarray) -> int:
    """Write each word `words[bounds[r]:bounds[r + 1]]` and its finite vector; return the length."""
    at = 0
    for row in range(len(vectors)):
        for place in range(bounds[row], bounds[row + 1]):
            at = put(text, at, words[place])
        for value in vectors[row]:
            at = print_number(value, text, put(text, at, SPACE))
        at = put(text, at, NEWLINE)
    return at

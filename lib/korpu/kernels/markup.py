"""Wikitext to prose, in three linear passes over UTF-8 bytes.

Each pass copies its input and notes the output's size where a construct opens. When the construct closes,
the output is cut back to that size. So one that never closes costs nothing, and swallows no text.
"""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step

# What is counted as dropped. The first four also name tags that go with their content.
REFERENCE, MATHS, GALLERY, CODE, TABLE, FILE, CATEGORY, OTHER_LINK, TEMPLATE, COMMENT, TOO_DEEP = range(11)
# Other tags, and other entries of the stack.
INLINE_TAG, BLOCK_TAG, _LINK, _EXTERNAL_LINK, _UNKNOWN = range(11, 16)

_LF, _TAB, _SPACE, _LESS, _GREATER, _SLASH, _BANG, _DASH, _BAR, _COLON, _DOT = b"\n\t <>/!-|:."
_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET, _OPEN_PAREN, _CLOSE_PAREN = b"{}[]()"
_QUOTE, _UNDERSCORE, _EQUALS, _STAR, _HASH, _SEMICOLON, _COMMA = b"'_=*#;,"
_LONGEST_SWITCH = 80


class Names(NamedTuple):
    """The `name_key` of each "<tag", ":namespace" and ".extension", and what it stands for."""

    keys: np.ndarray
    kinds: np.ndarray


class Scratch(NamedTuple):
    sizes: np.ndarray
    """The stack: the output's size when each open construct began. Its length is the nesting limit."""
    kinds: np.ndarray
    """The stack: each construct's kind or, for a template, its number of open braces."""
    unclosed: np.ndarray
    """For each name, whether the rest of the page is known to lack its closing tag."""
    dropped: np.ndarray


@step
def byte_at(text: np.ndarray, at: int) -> int:
    return text[at] + 0 if 0 <= at < len(text) else _LF


@step
def is_ascii_letter(byte: int) -> bool:
    return 97 <= byte | 32 <= 122


@step
def run_length(text: np.ndarray, at: int) -> int:
    stop = at + 1
    while stop < len(text) and text[stop] == text[at]:
        stop += 1
    return stop - at


@kernel
def name_key(sign: int, text: np.ndarray, start: int, stop: int) -> int:
    """A hash that ignores spaces, underscores and the case of ASCII letters."""
    key = sign
    for at in range(start, stop):
        if text[at] != _SPACE and text[at] != _UNDERSCORE:
            key = (key * 257 + (text[at] | 32 if is_ascii_letter(text[at]) else text[at])) & (1 << 54) - 1
    return key


@step
def look_up(names: Names, sign: int, text: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """The name's row and kind."""
    key = name_key(sign, text, start, stop)
    for row in range(len(names.keys)):
        if names.keys[row] == key:
            return row, names.kinds[row]
    return -1, _UNKNOWN


@step
def read_tag(text: np.ndarray, at: int, names: Names) -> tuple[int, int, int]:
    """For the opening or closing tag at `at`: its row, its kind, and the place after it."""
    start = stop = at + 1 + (byte_at(text, at + 1) == _SLASH)
    while is_ascii_letter(byte_at(text, stop)) or 48 <= byte_at(text, stop) <= 57:
        stop += 1
    end = stop
    while end < len(text) and text[end] != _GREATER and text[end] != _LESS:
        end += 1
    if byte_at(text, end) != _GREATER or not (end == stop or text[stop] <= _SPACE or text[stop] == _SLASH):
        return -1, _UNKNOWN, at + 1
    row, kind = look_up(names, _LESS, text, start, stop)
    return row, kind, end + 1


@step
def after_element(text: np.ndarray, opened: int, row: int, names: Names, scratch: Scratch) -> int:
    """The place after the closing tag, or `opened` if there is none."""
    if text[opened - 2] != _SLASH and not scratch.unclosed[row]:
        for at in range(opened, len(text) - 1):
            if text[at] == _LESS and text[at + 1] == _SLASH:
                closing, _, after = read_tag(text, at, names)
                if closing == row:
                    return after
        scratch.unclosed[row] = 1
    return opened


@step
def opens_comment(text: np.ndarray, at: int) -> bool:
    return byte_at(text, at + 1) == _BANG and byte_at(text, at + 2) == _DASH == byte_at(text, at + 3)


@step
def after_comment(text: np.ndarray, start: int) -> int:
    """As in MediaWiki, a comment that never closes takes the rest of the page."""
    for at in range(start + 6, len(text)):
        if text[at] == _GREATER and text[at - 1] == _DASH and text[at - 2] == _DASH:
            return at + 1
    return len(text)


@kernel
def drop_templates(text: np.ndarray, names: Names, scratch: Scratch, out: np.ndarray) -> int:
    """Drop comments, templates and tags that hold no prose. Return the size, or -1 if nested too deeply."""
    at = size = depth = 0
    for row in range(len(scratch.unclosed)):
        scratch.unclosed[row] = 0
    while at < len(text):
        byte = text[at]
        if byte == _LESS:
            if opens_comment(text, at):
                at = after_comment(text, at)
                scratch.dropped[COMMENT] += 1
                continue
            row, kind, after = read_tag(text, at, names)
            if kind <= CODE:
                closing = text[at + 1] == _SLASH
                at = after if closing else after_element(text, after, row, names, scratch)
                scratch.dropped[kind] += not closing
                continue
        elif byte == _OPEN_BRACE == byte_at(text, at + 1):
            braces = run_length(text, at)
            if depth == len(scratch.sizes):
                return -1
            scratch.sizes[depth], scratch.kinds[depth] = size, braces
            at, depth = at + braces, depth + 1
            continue
        elif byte == _CLOSE_BRACE == byte_at(text, at + 1):
            braces = run_length(text, at)
            at += braces
            while depth and braces > 1:
                matched = 3 if braces > 2 and scratch.kinds[depth - 1] > 2 else 2
                size, braces = scratch.sizes[depth - 1], braces - matched
                scratch.kinds[depth - 1] -= matched
                depth -= scratch.kinds[depth - 1] < 2
                scratch.dropped[TEMPLATE] += 1
            continue
        out[size] = byte
        at, size = at + 1, size + 1
    return size


@step
def read_link(text: np.ndarray, start: int, names: Names) -> tuple[int, int]:
    """For the link whose target is at `start`: its kind, and where its visible text begins."""
    stop, colon, dot = start, -1, -1
    while byte_at(text, stop) not in (_BAR, _CLOSE_BRACKET, _OPEN_BRACKET, _LF):
        colon = stop if text[stop] == _COLON and colon < 0 else colon
        dot = stop if text[stop] == _DOT else dot
        stop += 1
    labelled = byte_at(text, stop) == _BAR
    if colon > start:
        _, kind = look_up(names, _COLON, text, start, colon)
        if kind == _UNKNOWN and dot > colon:
            _, kind = look_up(names, _DOT, text, dot + 1, stop)
        # A title has a space after its colon; a language code or an unlisted namespace has none.
        language_code = colon - start <= 3 and 97 <= text[start] <= 122
        if kind == _UNKNOWN and not labelled and (language_code or byte_at(text, colon + 1) != _SPACE):
            kind = OTHER_LINK
        if kind != _UNKNOWN:
            return kind, stop
    if labelled:
        return _LINK, stop + 1
    return OTHER_LINK if colon == start else _LINK, start


@step
def opens_address(text: np.ndarray, at: int) -> bool:
    """Whether "//" or "scheme://" is at `at`."""
    stop = at
    while stop < at + 8 and is_ascii_letter(byte_at(text, stop)):
        stop += 1
    stop += byte_at(text, stop) == _COLON
    return byte_at(text, stop) == _SLASH == byte_at(text, stop + 1) and not is_ascii_letter(text[stop - 1])


@step
def after_address(text: np.ndarray, at: int) -> int:
    while byte_at(text, at) > _SPACE and text[at] != _CLOSE_BRACKET and text[at] != _LESS:
        at += 1
    return at


@step
def after_switch(text: np.ndarray, start: int) -> int:
    """The place after a switch such as __TOC__, or `start` if there is none."""
    at = start + 2
    while at < start + _LONGEST_SWITCH and byte_at(text, at) >= 65 and not 97 <= text[at] <= 127:
        if at > start + 2 and text[at] == _UNDERSCORE == byte_at(text, at + 1):
            return at + 2
        at += 1
    return start


@step
def begins_line(text: np.ndarray, at: int) -> bool:
    while byte_at(text, at - 1) in (_SPACE, _TAB, _COLON):
        at -= 1
    return byte_at(text, at - 1) == _LF


@step
def close_table(scratch: Scratch, depth: int, size: int) -> tuple[int, int]:
    """Close the innermost table and whatever is open inside it; return the new depth and size."""
    for level in range(depth - 1, -1, -1):
        if scratch.kinds[level] == TABLE:
            scratch.dropped[TABLE] += 1
            return level, scratch.sizes[level]
    return depth, size


@kernel
def drop_tables_and_links(text: np.ndarray, names: Names, scratch: Scratch, out: np.ndarray) -> int:
    """Drop tables, tags, addresses and all of a link but its text. Return the size, or -1 if too deep."""
    at = size = depth = 0
    while at < len(text):
        byte = text[at]
        out[size] = byte
        if is_ascii_letter(byte) or byte == _SPACE or byte >= 128:
            at, size = at + 1, size + 1
            continue
        following, top = byte_at(text, at + 1), scratch.kinds[depth - 1] if depth else _UNKNOWN
        opened, after = _UNKNOWN, at
        if byte == _OPEN_BRACKET and opens_address(text, at + 1):
            opened, after = _EXTERNAL_LINK, after_address(text, at)
        elif byte == _OPEN_BRACKET == following and byte_at(text, at + 2) != _OPEN_BRACKET:
            opened, after = (
                (_UNKNOWN, at + 1) if opens_address(text, at + 2) else read_link(text, at + 2, names)
            )
        elif byte == _CLOSE_BRACKET and top == _EXTERNAL_LINK:
            depth, after = depth - 1, at + 1
        elif byte == _CLOSE_BRACKET == following:
            after = at + 2
            if FILE <= top <= OTHER_LINK:
                size = scratch.sizes[depth - 1]
                scratch.dropped[top] += 1
            depth -= top != TABLE and depth > 0
        elif byte == _LF:
            while depth and scratch.kinds[depth - 1] >= CATEGORY:
                depth -= 1
        elif byte == _OPEN_BRACE and following == _BAR and begins_line(text, at):
            opened, after = TABLE, at + 1
        elif byte == _BAR and following == _CLOSE_BRACE and begins_line(text, at):
            depth, size = close_table(scratch, depth, size)
            after = at + 2
        elif byte == _LESS:
            _, kind, end = read_tag(text, at, names)
            after = at if kind == _UNKNOWN else end
            if kind == TABLE and following == _SLASH:
                depth, size = close_table(scratch, depth, size)
            elif kind == TABLE:
                opened = TABLE
            elif kind == BLOCK_TAG:
                out[size], size = _SPACE, size + 1
        elif byte == _COLON and following == _SLASH == byte_at(text, at + 2):
            while size > (scratch.sizes[depth - 1] if depth else 0) and is_ascii_letter(out[size - 1]):
                size -= 1
            after = after_address(text, at)
        elif byte == _UNDERSCORE == following:
            after = after_switch(text, at)
        elif (byte == _DASH and following == _OPEN_BRACE) or (byte == _CLOSE_BRACE and following == _DASH):
            after = at + 2  # These shield text from conversion between scripts.
        if opened != _UNKNOWN:
            if depth == len(scratch.sizes):
                return -1
            scratch.sizes[depth], scratch.kinds[depth], depth = size, opened, depth + 1
        at, size = (after, size) if after > at else (at + 1, size + 1)
    return size


@step
def write_line(line: np.ndarray, out: np.ndarray, first: int) -> int:
    """Copy a line without emphasis, repeated spaces and emptied brackets. One with no letter is left out."""
    at, size, letters, italic, bold = 0, first, False, False, False
    while at < len(line):
        byte = line[at]
        at += 1
        if is_ascii_letter(byte) or byte >= 128:
            letters = True
        elif byte <= _SPACE:
            if size == first or out[size - 1] == _SPACE or out[size - 1] == _OPEN_PAREN:
                continue
            byte = _SPACE
        elif byte == _QUOTE == byte_at(line, at):
            quotes = run_length(line, at - 1)
            at += quotes - 1
            possessive = quotes == 3 and italic and not bold and is_ascii_letter(byte_at(line, at))
            italic ^= quotes == 2 or quotes > 4 or possessive
            bold ^= quotes > 2 and not possessive
            if not (possessive or quotes == 4 or quotes > 5):
                continue
        elif byte == _CLOSE_PAREN:
            while size > first and out[size - 1] in (_SPACE, _COMMA, _SEMICOLON):
                size -= 1
            if size > first and out[size - 1] == _OPEN_PAREN:
                size -= 1 + (size - 1 > first and out[size - 2] == _SPACE)
                continue
        out[size] = byte
        size += 1
    return size - (out[size - 1] == _SPACE) if letters else first


@kernel
def write_paragraphs(text: np.ndarray, out: np.ndarray) -> int:
    """Put each paragraph, heading and list item on a line, without its marks. Return the size."""
    at, size, in_paragraph = 0, 0, False
    while at < len(text):
        start = stop = at
        while byte_at(text, stop) != _LF:
            stop += 1
        at, plain = stop + 1, True
        while start < stop and text[start] in (_SPACE, _TAB, _STAR, _HASH, _COLON, _SEMICOLON, _EQUALS):
            start, plain = start + 1, plain and text[start] <= _SPACE
        while start < stop and text[stop - 1] in (_SPACE, _TAB, _EQUALS):
            stop -= 1
        # Rows remain where a template opened or closed their table.
        row = byte_at(text, start) in (_BAR, _BANG)
        end = size if row else write_line(text[start:stop], out, size)
        written = end > size
        if written:
            if plain and in_paragraph:
                out[size - 1] = _SPACE
            out[end], size = _LF, end + 1
        in_paragraph = written and plain
    return size


@kernel
def strip_pages(
    text: np.ndarray, bounds: np.ndarray, names: Names, scratch: Scratch, spare: np.ndarray, out: np.ndarray
) -> int:
    """Write the prose of each page `text[bounds[p]:bounds[p + 1]]` and return its size.

    `spare` is as long as the longest page, and `out` as `text` plus a byte for each page.
    """
    size = 0
    for page in range(len(bounds) - 1):
        length = drop_templates(text[bounds[page] : bounds[page + 1]], names, scratch, out[size:])
        if length >= 0:
            length = drop_tables_and_links(out[size : size + length], names, scratch, spare)
        if length >= 0:
            size += write_paragraphs(spare[:length], out[size:])
        else:
            scratch.dropped[TOO_DEEP] += 1
    return size

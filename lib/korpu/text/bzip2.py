"""bzip2 on all cores. Its blocks are independent, so each is cut out and unpacked as a stream of its own."""

import bz2
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from korpu.threads import parallel_map

_BLOCK_MAGIC, _END_MAGIC, _MAGIC_BITS, _CRC_BITS = 0x314159265359, 0x177245385090, 48, 32
_READ_BYTES = 1 << 20
# A block holds 900,000 symbols of at most 20 bits.
_LONGEST_BLOCK_BITS = 20 * 1_000_000
# Wherever a magic number starts, it covers an even byte and the next, in one of 32 ways.
_WAYS = [(magic, lead) for magic in (_BLOCK_MAGIC, _END_MAGIC) for lead in range(16)]
_COVERED = [magic >> (_MAGIC_BITS - 16 - lead) & 0xFFFF for magic, lead in _WAYS]
_IS_COVERED = np.zeros(1 << 16, bool)
_IS_COVERED[_COVERED] = True


class _Piece(NamedTuple):
    """The bits from one magic number up to the next. Blocks do not begin on byte boundaries."""

    bits: int
    length: int

    def begins_with(self, magic: int) -> bool:
        return self.length >= _MAGIC_BITS and self.bits >> (self.length - _MAGIC_BITS) == magic


def _cut(data: bytes, start: int, stop: int) -> _Piece:
    covering = int.from_bytes(data[start // 8 : (stop + 7) // 8])
    return _Piece(covering >> (-stop % 8) & ((1 << (stop - start)) - 1), stop - start)


def _magic_places(data: bytes) -> list[int]:
    pairs = np.frombuffer(data, ">u2", len(data) // 2).astype(np.uint16)
    suspects = np.flatnonzero(_IS_COVERED.take(pairs))
    places = []
    for suspect, way in zip(*np.nonzero(pairs[suspects, None] == _COVERED), strict=True):
        magic, lead = _WAYS[way]
        start = 16 * int(suspects[suspect]) - lead
        if 0 <= start <= 8 * len(data) - _MAGIC_BITS and _cut(data, start, start + _MAGIC_BITS).bits == magic:
            places.append(start)
    return sorted(places)


def _pieces(file: BinaryIO) -> Iterator[_Piece]:
    data, start = b"", 0
    while more := file.read(_READ_BYTES):
        data, start = data[start // 8 :] + more, start % 8
        for place in _magic_places(data):
            if place > start:
                yield _cut(data, start, place)
                start = place
        if 8 * len(data) - start > _LONGEST_BLOCK_BITS:
            raise OSError("invalid bzip2 data")
    yield _cut(data, start, 8 * len(data))


def _unpack(piece: _Piece) -> tuple[_Piece, bytes | None]:
    """The piece and its text, which is None unless it is a whole and sound block."""
    if not piece.begins_with(_BLOCK_MAGIC) or piece.length < _MAGIC_BITS + _CRC_BITS:
        return piece, None
    # The checksum of a stream of one block is that block's.
    checksum = piece.bits >> (piece.length - _MAGIC_BITS - _CRC_BITS) & 0xFFFFFFFF
    length = piece.length + _MAGIC_BITS + _CRC_BITS
    stream = (piece.bits << (_MAGIC_BITS + _CRC_BITS) | _END_MAGIC << _CRC_BITS | checksum) << (-length % 8)
    try:
        return piece, bz2.decompress(b"BZh9" + stream.to_bytes((length + 7) // 8))
    except (OSError, ValueError):
        return piece, None


def unpack_bzip2(file: BinaryIO) -> Iterator[bytes]:
    """Yield the blocks' text. As in the `bz2` module, damage raises OSError and a missing end EOFError."""
    unsound: _Piece | None = None
    checksum, ended = 0, False
    pieces = _pieces(file)
    next(pieces)  # The file's header.
    for piece, text in parallel_map(_unpack, pieces):
        if unsound:
            # A magic number can occur by chance inside a block.
            piece, text = _unpack(
                _Piece(unsound.bits << piece.length | piece.bits, unsound.length + piece.length)
            )
            if text is None and piece.length > unsound.length + _MAGIC_BITS + _CRC_BITS:
                raise OSError("invalid bzip2 data")
        unsound, ended = None, False
        if piece.length < _MAGIC_BITS + _CRC_BITS:
            break
        stated = piece.bits >> (piece.length - _MAGIC_BITS - _CRC_BITS) & 0xFFFFFFFF
        if text is not None:
            checksum = ((checksum << 1 | checksum >> 31) & 0xFFFFFFFF) ^ stated
            yield text
        elif piece.begins_with(_END_MAGIC):
            if stated != checksum:
                raise OSError("bzip2 checksum mismatch")
            # After the checksum come under 8 bits of padding and the next stream's header, if there is one.
            checksum, ended = 0, piece.length < _MAGIC_BITS + _CRC_BITS + 8
        else:
            unsound = piece
    if not ended:
        raise EOFError("the compressed data stops before its end")

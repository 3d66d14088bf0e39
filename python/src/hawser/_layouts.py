"""Which bytes a transfer moves. A layout has been checked, and shares nothing with the caller."""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

#: Its offset in the target, its offset in the source, and its length.
Piece = tuple[int, int, int]


class Ranges(NamedTuple):
    """No piece is empty."""

    pieces: list[Piece]
    byte_length: int

    @property
    def length(self) -> int:
        return len(self.pieces)

    def split(self, max_bytes: int, max_pieces: int) -> Iterator[Ranges]:
        part: list[Piece] = []
        room = max_bytes
        for to, origin, size in self.pieces:
            while size > 0:
                taken = min(size, room)
                part.append((to, origin, taken))
                to, origin, size, room = to + taken, origin + taken, size - taken, room - taken
                if room == 0 or len(part) == max_pieces:
                    yield Ranges(part, max_bytes - room)
                    part, room = [], max_bytes
        if part:
            yield Ranges(part, max_bytes - room)

    def halves(self) -> tuple[Ranges, Ranges]:
        """Into a buffer that has the pieces end to end, and out of that."""
        starts = itertools.accumulate((size for *_, size in self.pieces), initial=0)
        placed = list(zip(starts, self.pieces, strict=False))
        return (
            Ranges([(at, origin, size) for at, (_, origin, size) in placed], self.byte_length),
            Ranges([(to, at, size) for at, (to, _, size) in placed], self.byte_length),
        )


class Pages(NamedTuple):
    page_bytes: int
    #: These two hold 32-bit indices.
    to: array[int]
    origin: array[int]

    @property
    def length(self) -> int:
        return len(self.to)

    @property
    def byte_length(self) -> int:
        return self.page_bytes * len(self.to)

    @property
    def pieces(self) -> list[Piece]:
        size = self.page_bytes
        return [(to * size, at * size, size) for to, at in zip(self.to, self.origin, strict=True)]

    def split(self, max_bytes: int, max_pieces: int) -> Iterator[Layout]:
        """Pages stay whole, unless one is too long by itself."""
        if self.page_bytes > max_bytes:
            yield from Ranges(self.pieces, self.byte_length).split(max_bytes, max_pieces)
            return
        step = max(1, min(max_bytes // self.page_bytes, max_pieces))
        if 0 < len(self.to) <= step:
            yield self
            return
        for at in range(0, len(self.to), step):
            yield Pages(self.page_bytes, self.to[at : at + step], self.origin[at : at + step])

    def halves(self) -> tuple[Pages, Pages]:
        packed = array("I", range(len(self.to)))
        return Pages(self.page_bytes, packed, self.origin), Pages(self.page_bytes, self.to, packed)


Layout = Ranges | Pages


def whole(to: int, origin: int, byte_length: int) -> Ranges:
    return Ranges([(to, origin, byte_length)] if byte_length else [], byte_length)


def of_pieces(pieces: Iterable[Piece]) -> Ranges:
    kept = [each for each in pieces if each[2] > 0]
    return Ranges(kept, sum(size for *_, size in kept))


def overlaps(layout: Layout, shift: int) -> bool:
    """Whether a byte is both read and written, where the target starts `shift` after the source."""
    pieces = layout.pieces
    spans = [(to + shift, size, True) for to, _, size in pieces]
    spans += [(origin, size, False) for _, origin, size in pieces]
    spans.sort()
    ends = [spans[0][0]] * 2
    for start, size, written in spans:
        if start < ends[not written]:
            return True
        ends[written] = max(ends[written], start + size)
    return False

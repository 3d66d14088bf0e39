"""Shared memory for the replies to gets between local peers, which spares their bytes the socket.

The side that replies makes it. The other names a slot in each request's id.
"""

from __future__ import annotations

import os

from ._calls import Parcel
from ._errors import violation
from ._packets import MAX_PACKET_BYTES
from ._segment import Segment

SLOTS = 16
AREA_BYTES = SLOTS * MAX_PACKET_BYTES
#: Requests with an id from here on want their reply in a slot.
FIRST_ID = 1 << 31
#: So that the slots do not start on a page, which `_memory` explains.
_LEAD_BYTES = 2048


class ReplyArea:
    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self._view = segment.memory().view[-AREA_BYTES:]

    @classmethod
    def create(cls) -> ReplyArea:
        return cls(Segment.create(_LEAD_BYTES + AREA_BYTES))

    @classmethod
    def open(cls, answer: Parcel) -> ReplyArea:
        if not answer.descriptors:
            raise violation("a reply area with no descriptor")
        file = answer.descriptors[0]
        return cls(Segment.open(file, max(os.fstat(file.number).st_size, AREA_BYTES), False))

    def slot(self, id: int, byte_length: int) -> memoryview:
        start = id % SLOTS * MAX_PACKET_BYTES
        return self._view[start : start + byte_length]

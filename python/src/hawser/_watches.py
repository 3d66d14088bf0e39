"""Waits for a word in memory to change."""

from __future__ import annotations

import operator
import time
from collections.abc import Callable
from typing import Literal

from ._arguments import check_word
from ._atomics import load, word_at
from ._errors import invalid
from ._memory import Memory
from ._running import Work
from ._waiting import Deadline, Monitor

Comparison = Literal["==", "!=", "<", "<=", ">", ">="]

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
#: A plain store, or a kernel, tells nobody. So it naps for a share of the time it has waited.
_NAP_SHARE, _SHORTEST_NAP, _LONGEST_NAP = 0.1, 50e-6, 0.02


class Watches:
    def __init__(self) -> None:
        self.monitor = Monitor()
        self._touches = 0

    def touch(self) -> None:
        """A peer may have written to this context's memory."""
        with self.monitor:
            self._touches += 1
            self.monitor.notify()

    async def until(
        self,
        memory: Callable[[], Memory],
        offset: int,
        comparison: Comparison,
        value: int,
        bits: int,
        deadline: Deadline,
    ) -> int:
        """`memory` raises once its region has been freed."""
        holds = _COMPARISONS.get(comparison) if isinstance(comparison, str) else None
        if holds is None:
            raise invalid(f"{comparison!r:.40} is not a comparison. Use: {' '.join(_COMPARISONS)}")
        value = check_word(value, bits)
        signed, start = value < 1 << bits - 1, time.monotonic()
        while True:
            touches, word = self._touches, word_at(memory(), offset, bits // 8)
            data = load(word) if word.kind == "host" else await Work(load, word)
            seen = int.from_bytes(data, "little", signed=signed)
            if holds(seen, value):
                return seen
            nap = min(max(_NAP_SHARE * (time.monotonic() - start), _SHORTEST_NAP), _LONGEST_NAP)
            await self._sleep(touches, nap, deadline)

    async def _sleep(self, touches: int, seconds: float, deadline: Deadline) -> None:
        deadline.check()
        with self.monitor:
            await self.monitor.wait(lambda: self._touches != touches, deadline, seconds)

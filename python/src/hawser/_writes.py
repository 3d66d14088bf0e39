from __future__ import annotations

import itertools
import socket
from array import array
from collections import deque
from collections.abc import Iterable, Sequence

from ._system import Descriptor

#: The kernel takes 1,024 at most.
MAX_VIEWS = 512
# As a plain number, since arithmetic on the enumeration takes a microsecond.
_NO_SIGNAL = int(socket.MSG_NOSIGNAL)
_BYTES_AT_ONCE = 1 << 20


class Writes:
    """What waits for room in a socket."""

    def __init__(self) -> None:
        #: Each has the descriptors that go with its first byte.
        self._queue: deque[tuple[memoryview, Sequence[Descriptor]]] = deque()

    def __bool__(self) -> bool:
        return bool(self._queue)

    def add(self, views: Iterable[memoryview], descriptors: Sequence[Descriptor] = ()) -> None:
        self._queue.extend([(view, descriptors) for view in views])

    def own(self) -> None:
        """Copies whatever is somebody else's memory, which may then change."""
        self._queue = deque(
            (view if type(view.obj) is bytes else memoryview(bytes(view)), descriptors)
            for view, descriptors in self._queue
        )

    def clear(self) -> None:
        self._queue.clear()

    def send(self, connected: socket.socket) -> None:
        """Sends about a megabyte at most, since the caller holds the monitor."""
        queue, budget = self._queue, _BYTES_AT_ONCE
        while queue and budget > 0:
            first, descriptors = queue[0]
            views, size = [first], len(first)
            for view, others in itertools.islice(queue, 1, MAX_VIEWS):
                if others or size >= budget:
                    break
                views.append(view)
                size += len(view)
            numbers = array("i", [each.number for each in descriptors]) if descriptors else None
            rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, numbers)] if numbers else []
            sent = rest = connected.sendmsg(views, rights, _NO_SIGNAL)
            while queue and rest >= len(queue[0][0]):
                rest -= len(queue.popleft()[0])
            if sent < size:
                queue[0] = queue[0][0][rest:], ()
                return
            budget -= sent

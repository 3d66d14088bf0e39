"""What two sides agree on, once each has proved the secret."""

from __future__ import annotations

from typing import NamedTuple

from ._link import Link
from ._packets import MESSAGE_OVERHEAD
from ._waiting import Deadline

#: The most that is held for one peer of messages that nobody has received.
WINDOW_BYTES = 8 << 20
#: By kind of memory, the transport that maps it.
TRANSPORTS = {"host": "shm", "cuda": "cuda-ipc"}


class Terms(NamedTuple):
    peer_window: int
    #: By transport, why it does not reach the peer.
    unusable: dict[str, str]


async def negotiate(link: Link, deadline: Deadline) -> Terms:
    offered = list(TRANSPORTS.values()) if link.local else []
    offers = {each: {"first": 0, "count": 0} for each in offered}
    link.step({"window": WINDOW_BYTES, "board": False, "linkOnly": True, "offers": offers})
    peer_window = (await link.next_step(deadline)).size("window", 2 * MESSAGE_OVERHEAD)
    link.step({"results": {each: {} for each in offered}})
    results = (await link.next_step(deadline)).fields("results")

    unusable = {}
    for each in TRANSPORTS.values():
        if not link.local:
            unusable[each] = "The peer is not reached over a Unix socket."
        elif each not in results:
            unusable[each] = f"The peer does not have the transport {each}."
        elif "failure" in results.fields(each):
            unusable[each] = f"At the peer: {results.fields(each).error('failure')}"
    return Terms(peer_window, unusable)

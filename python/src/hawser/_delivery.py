"""Takes a matched message the rest of the way."""

from __future__ import annotations

import copy

from ._connection import Connection
from ._copying import copying
from ._errors import HawserError, error, violation
from ._inbox import Arrival
from ._interrupts import checkpoint
from ._layouts import whole
from ._memory import HostMemory, Memory, unwritten_bytes
from ._packets import LONG_CTS, message_exposure
from ._waiting import Deadline

#: After these the message is still queued, for a receive with more time or more room.
_HARMLESS = ("HAWSER_TIMEOUT", "HAWSER_TRUNCATED", "HAWSER_NO_RESOURCE")
_GIVING_UP = ("HAWSER_ABORTED", "HAWSER_TIMEOUT")


async def receive(
    connection: Connection, tag: int | None, into: Memory | None, deadline: Deadline
) -> tuple[Arrival, bytes]:
    """Gives the message's bytes, unless they went `into` a target."""
    monitor, inbox = connection.monitor, connection.inbox
    while True:
        with monitor:
            if monitor.inherited:
                monitor.check()
            arrival = await inbox.take(tag, deadline)
        # The grace that a fetch earns ends with it.
        data = await deliver(connection, arrival, into, copy.copy(deadline))
        if data is not None:
            return arrival, data


async def deliver(
    connection: Connection, arrival: Arrival, into: Memory | None, deadline: Deadline
) -> bytes | None:
    """Finishes a message that has been taken. Gives None if its sender has withdrawn it."""
    monitor, inbox = connection.monitor, connection.inbox
    try:
        data = await _contents(connection, arrival, into, deadline)
        # An interrupt that came meanwhile leaves the message queued.
        checkpoint()
    except BaseException as cause:
        with monitor:
            withdrawn = arrival.withdrawn and arrival.envelope.withdrawable
            if isinstance(cause, HawserError) and cause.code not in _HARMLESS and not withdrawn:
                inbox.finish(arrival, cause)
            else:
                inbox.restore(arrival)
        if withdrawn and isinstance(cause, HawserError):
            return None
        raise
    with monitor:
        inbox.finish(arrival)
    return data


async def _contents(
    connection: Connection, arrival: Arrival, into: Memory | None, deadline: Deadline
) -> bytes:
    size = arrival.envelope.byte_length
    if into is not None:
        if into.byte_length < size:
            message = f"A message of {size} bytes does not fit in {into.byte_length}."
            raise error("TRUNCATED", f"{message} It is still queued: receive it into more room.")
        await _fetch(connection, arrival, into, deadline)
        return b""
    if len(arrival.inline) == size:
        return bytes(arrival.inline)
    try:
        data, target = unwritten_bytes(size)
        await _fetch(connection, arrival, target, deadline)
        return data
    except (MemoryError, OverflowError) as cause:
        message = f"No buffer could be made for a message of {size} bytes. It is still queued."
        raise error("NO_RESOURCE", message) from cause


async def _fetch(
    connection: Connection, arrival: Arrival, target: Memory, deadline: Deadline
) -> None:
    id, inline, size, protocol, source, withdrawable = arrival.envelope
    await copying(target, HostMemory(memoryview(arrival.inline)), whole(0, 0, inline))
    if inline == size:
        return
    rest = whole(inline, inline, size - inline)
    deadline.patient = True
    deadline.grace()
    if protocol == LONG_CTS:
        try:
            await connection.requests.move(False, message_exposure(id), 0, target, rest, deadline)
        except HawserError as failure:
            # A refusal can overtake the `cancel`. With time left, the timeout is the sender's.
            if withdrawable and failure.code in _GIVING_UP and deadline.left > 0:
                arrival.withdrawn = True
            raise
        return
    with connection.reading_answers():
        attachment = await connection.attachments.open({"secret": source}, deadline)
        if attachment.byte_length < size:
            raise violation("a message that is longer than its region")
        # Bytes that are bound for the host are not worth a CUDA context.
        if attachment.kind in ("host", target.kind):
            await attachment.map(deadline)
    await attachment.move(False, target, 0, rest, deadline)
    if attachment.mapped is not None or withdrawable:
        # A sender that gives up may reuse its source at once, even amid our read. So the bytes
        # count only if it is seen to be waiting still, after the last was read.
        deadline.grace()
        await connection.outbox.round_trip(deadline)
    if withdrawable and arrival.withdrawn:
        raise error("ABORTED", "The send was withdrawn.")

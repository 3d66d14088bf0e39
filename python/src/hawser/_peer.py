from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ._arguments import Access, check_name, check_tag
from ._buffers import memory_of, source_of
from ._capabilities import decode_key
from ._connection import Connection
from ._copying import settled
from ._delivery import receive
from ._errors import HawserError, error, invalid
from ._exports import Exports
from ._memory import HostMemory
from ._region import BaseRegion
from ._remote import BaseRemoteRegion
from ._running import uninterrupted
from ._waiting import Deadline


@dataclass(frozen=True)
class BaseMessage:
    peer: Any
    tag: int
    byte_length: int
    #: `bytes`. With `into`, a memoryview of the part that was filled, or on a GPU `into` itself.
    data: Any = field(repr=False)


R = TypeVar("R", bound=BaseRegion)
X = TypeVar("X", bound=BaseRemoteRegion)
M = TypeVar("M", bound=BaseMessage)


class BasePeer(Generic[R, X, M]):
    """Another context, connected to ours. Any thread may call it. Timeouts are in seconds."""

    context: Any
    _remote_type: type[X]
    _message_type: type[M]

    def __init__(self, context: Any, connection: Connection, id: str, name: str | None) -> None:
        self.context = context
        #: Names the other context. It is never used again, not even after a restart.
        self.id = id
        self.name = name
        self._connection = connection
        self._exports: Exports = context._exports
        self._secrets: set[str] = set()
        self._owns_context = False
        #: By tag, what every `Calls` on this peer shares.
        self._calls: dict[int, Any] = {}
        connection.on_over.append(lambda: self._exports.forget(list(self._secrets)))

    @property
    def closed(self) -> bool:
        return self._connection.monitor.error is not None

    def allocate(self, byte_length: int) -> R:
        """The same as `peer.context.allocate`."""
        region: R = self.context.allocate(byte_length)
        return region

    @uninterrupted
    def discard(self, tag: int) -> int:
        """Drops the messages with this tag that are now queued, and says how many there were."""
        with self._connection.monitor:
            return self._connection.inbox.discard(check_tag(tag))

    @uninterrupted
    def fileno(self) -> int:
        """Readable while a message is queued, and after the end. Only wait on it: never read it."""
        with self._connection.monitor:
            return self._connection.inbox.fileno()

    def __repr__(self) -> str:
        return f"<hawser.Peer {self.id}{', closed' if self.closed else ''}>"

    async def _attach(
        self,
        key: str | bytes | None = None,
        *,
        name: str | None = None,
        wait: bool = False,
        timeout: float | None = None,
    ) -> X:
        """Opens a region by a key that this peer exported, or by the name that it published.

        With `wait`, it waits until there is such a name.
        """
        deadline, connection = Deadline("attach", timeout), self._connection
        if name is not None:
            if key is not None:
                raise invalid("attach takes a key or name=, not both.")
            if "names" not in connection.link.features:
                message = "This peer's Hawser has no named regions."
                raise error("UNSUPPORTED", f"{message} Upgrade it, or ask it for a key.")
            opening = connection.attachments.named(check_name(name), bool(wait), deadline)
        else:
            incarnation, secret = decode_key(key)
            if incarnation != self.id:
                message = "This key is another context's, or from before this peer restarted."
                raise error("STALE_KEY", f"{message} Ask this peer for one.")
            opening = connection.attachments.mapped({"secret": secret}, deadline)
        with connection.reading_answers():
            return self._remote_type(connection, await opening)

    async def _export(
        self, data: object, *, access: Access = "read-write", stream: object = None
    ) -> str:
        """Gives a key to a tensor, array or region, which is held until `revoke` or the peer's end.

        It first waits for queued GPU work: that of `stream`, or else all on the device.
        """
        self._connection.monitor.check()
        if isinstance(data, BaseRegion):
            return await data._export(access=access, stream=stream)
        memory = memory_of(data)
        await settled(memory, stream)
        with self._connection.monitor:
            self._connection.monitor.check()
            key = self._exports.issue(memory, access)
            self._secrets.add(decode_key(key).secret)
        return key

    async def _revoke(self, key: str, *, timeout: float | None = None) -> None:
        """Takes back a key from `export`. Once this returns, nothing more lands through it."""
        secret = self._exports.secret_of(key)
        await self._exports.revoke([secret], Deadline("revoke", timeout))
        self._secrets.discard(secret)

    async def _send(
        self,
        data: object,
        tag: int = 0,
        *,
        synchronous: bool = False,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """When this returns, `data` may be reused. Above 4 MiB, that is once it is received."""
        tag, deadline = check_tag(tag), Deadline("send", timeout)
        source = await source_of(data, stream)
        await settled(source, stream)
        await self._connection.requests.drained(deadline)
        await self._connection.outbox.send(source, tag, synchronous, deadline)

    async def _receive(
        self,
        tag: int | None = None,
        *,
        into: object = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> M:
        """Takes the oldest message with this tag, or with any. After a timeout none is lost."""
        deadline = Deadline("receive", timeout)
        tag = None if tag is None else check_tag(tag)
        target = None if into is None else memory_of(into, written=True)
        if target is not None:
            await settled(target, stream)
        data: object
        arrival, data = await receive(self._connection, tag, target, deadline)
        size = arrival.envelope.byte_length
        if target is not None:
            data = target.view[:size] if isinstance(target, HostMemory) else into
        return self._message_type(self, arrival.tag, size, data)

    async def _next(self) -> M | None:
        """Gives None once a side has closed. The peer's death is an error."""
        try:
            return await self._receive()
        except HawserError as failure:
            if failure.code != "HAWSER_CLOSED" or not self.closed:
                raise
            return None

    async def _flush(self, *, timeout: float | None = None) -> None:
        """Returns when earlier messages have arrived at the peer."""
        deadline = Deadline("flush", timeout)
        await self._connection.requests.drained(deadline)
        await self._connection.outbox.flush(deadline)

    async def _wait_closed(self, *, timeout: float | None = None) -> HawserError | None:
        """Gives the error that ended the connection, or None if a side closed it."""
        await self._connection.wait_until(lambda: self.closed, Deadline("wait", timeout))
        return self._connection.failure

    async def _close(self, *, timeout: float | None = None) -> None:
        """Waits until what was sent has arrived. Messages that nobody has received are dropped."""
        if self._owns_context:
            await self.context._close(timeout=timeout)
            return
        deadline = Deadline("close", timeout)
        self._connection.close()
        await self._connection.wait_until(lambda: False, deadline)

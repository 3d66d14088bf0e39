from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._arguments import Access, check_name, check_tag
from ._attachments import Attachment
from ._buffers import memory_of
from ._capabilities import decode_key
from ._connection import Connection
from ._delivery import receive
from ._errors import HawserError, error, invalid
from ._memory import HostMemory
from ._region import Region
from ._remote import RemoteRegion
from ._waiting import Deadline

if TYPE_CHECKING:
    from ._context import Context


@dataclass(frozen=True)
class Message:
    peer: Peer
    tag: int
    byte_length: int
    #: `bytes`. With `into`, a memoryview of the part that was filled, or on a GPU `into` itself.
    data: Any = field(repr=False)


class Peer:
    """A Node context, connected to ours. Any thread may call it. Timeouts are in seconds."""

    def __init__(self, context: Context, connection: Connection, id: str, name: str | None) -> None:
        self.context = context
        #: Names the other context. It is never used again, not even after a restart.
        self.id = id
        self.name = name
        self._connection = connection
        self._exports = context._exports
        self._secrets: set[str] = set()
        self._owns_context = False
        #: By tag, what every `Calls` on this peer shares.
        self._calls: dict[int, Any] = {}
        connection.on_over.append(lambda: self._exports.forget(list(self._secrets)))

    def attach(
        self,
        key: str | bytes | None = None,
        *,
        name: str | None = None,
        wait: bool = False,
        timeout: float | None = None,
    ) -> RemoteRegion:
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
            with connection.reading_answers():
                named = connection.attachments.named(check_name(name), bool(wait), deadline)
            return RemoteRegion(connection, named)
        incarnation, secret = decode_key(key)
        if incarnation != self.id:
            message = "This key is another context's, or from before this peer restarted."
            raise error("STALE_KEY", f"{message} Ask this peer for one.")
        with self._connection.reading_answers():
            attachment = Attachment(self._connection.attachments, {"secret": secret}, deadline)
            attachment.map(deadline)
        return RemoteRegion(self._connection, attachment)

    def allocate(self, byte_length: int) -> Region:
        """The same as `peer.context.allocate`."""
        return self.context.allocate(byte_length)

    def export(self, data: object, *, access: Access = "read-write", stream: object = None) -> str:
        """Gives a key to a tensor, array or region, which is held until `revoke` or the peer's end.

        It first waits for queued GPU work: that of `stream`, or else all on the device.
        """
        self._connection.monitor.check()
        if isinstance(data, Region):
            return data.export(access=access, stream=stream)
        key = self._exports.issue(memory_of(data), access, stream)
        self._secrets.add(decode_key(key).secret)
        return key

    def revoke(self, key: str, *, timeout: float | None = None) -> None:
        """Takes back a key from `export`. Once this returns, nothing more lands through it."""
        secret = self._exports.secret_of(key)
        self._exports.revoke([secret], Deadline("revoke", timeout))
        self._secrets.discard(secret)

    def send(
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
        source = memory_of(data, may_copy=True, stream=stream)
        source.wait_for_work(stream)
        self._connection.outbox.send(source, tag, synchronous, deadline)

    def receive(
        self,
        tag: int | None = None,
        *,
        into: object = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> Message:
        """Takes the oldest message with this tag, or with any. After a timeout none is lost."""
        deadline = Deadline("receive", timeout)
        tag = None if tag is None else check_tag(tag)
        target = None if into is None else memory_of(into, written=True)
        if target is not None:
            target.wait_for_work(stream)
        data: object
        arrival, data = receive(self._connection, tag, target, deadline)
        size = arrival.envelope.byte_length
        if target is not None:
            data = target.view[:size] if isinstance(target, HostMemory) else into
        return Message(self, arrival.tag, size, data)

    def discard(self, tag: int) -> int:
        """Drops the messages with this tag that are now queued, and says how many there were."""
        with self._connection.monitor:
            return self._connection.inbox.discard(check_tag(tag))

    def flush(self, *, timeout: float | None = None) -> None:
        """Returns when earlier messages have arrived at the peer."""
        self._connection.outbox.flush(Deadline("flush", timeout))

    def fileno(self) -> int:
        """Readable while a message is queued, and after the end. Only wait on it: never read it."""
        with self._connection.monitor:
            return self._connection.inbox.fileno()

    @property
    def closed(self) -> bool:
        return self._connection.monitor.error is not None

    def wait_closed(self, *, timeout: float | None = None) -> HawserError | None:
        """Gives the error that ended the connection, or None if a side closed it."""
        self._connection.wait_until(lambda: self.closed, Deadline("wait", timeout))
        return self._connection.failure

    def close(self, *, timeout: float | None = None) -> None:
        """Waits until what was sent has arrived. Messages that nobody has received are dropped."""
        if self._owns_context:
            self.context.close(timeout=timeout)
            return
        deadline = Deadline("close", timeout)
        self._connection.close()
        self._connection.wait_until(lambda: False, deadline)

    def __iter__(self) -> Iterator[Message]:
        """Every message, until a side closes. The peer's death is an error."""
        while True:
            try:
                yield self.receive()
            except HawserError as failure:
                if failure.code != "HAWSER_CLOSED" or not self.closed:
                    raise
                return

    def __enter__(self) -> Peer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<hawser.Peer {self.id}{', closed' if self.closed else ''}>"

"""Hawser for asyncio: the same objects, and whatever can wait is a coroutine."""

from __future__ import annotations

from collections.abc import AsyncIterator

from ._context import BaseContext, BaseListener, Path, TlsKey
from ._loop import awaitable, drive
from ._peer import BaseMessage, BasePeer
from ._region import BaseRegion
from ._remote import BaseRemoteRegion
from ._serving.calls import BaseCalls
from ._serving.tasks import serve_on_tasks

__all__ = [
    "Calls",
    "Context",
    "Listener",
    "Message",
    "Peer",
    "Region",
    "RemoteRegion",
    "connect",
    "open",
]


class Region(BaseRegion):
    """Memory of this process, which peers can be given keys to."""

    export = awaitable(BaseRegion._export)
    revoke = awaitable(BaseRegion._revoke)
    wait_until = awaitable(BaseRegion._wait_until)
    free = awaitable(BaseRegion._free)

    async def __aenter__(self) -> Region:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.free()


class RemoteRegion(BaseRemoteRegion):
    """A peer's region. Atomics take words of 32 or 64 `bits`, and give the old word, signed."""

    put = awaitable(BaseRemoteRegion._put)
    get = awaitable(BaseRemoteRegion._get)
    put_pages = awaitable(BaseRemoteRegion._put_pages)
    get_pages = awaitable(BaseRemoteRegion._get_pages)
    put_ranges = awaitable(BaseRemoteRegion._put_ranges)
    get_ranges = awaitable(BaseRemoteRegion._get_ranges)
    fetch_add = awaitable(BaseRemoteRegion._fetch_add)
    fetch_and = awaitable(BaseRemoteRegion._fetch_and)
    fetch_or = awaitable(BaseRemoteRegion._fetch_or)
    fetch_xor = awaitable(BaseRemoteRegion._fetch_xor)
    swap = awaitable(BaseRemoteRegion._swap)
    compare_swap = awaitable(BaseRemoteRegion._compare_swap)

    async def __aenter__(self) -> RemoteRegion:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.detach()


class Message(BaseMessage):
    peer: Peer


_Peer = BasePeer[Region, RemoteRegion, Message]


class Peer(_Peer):
    """Another context, connected to ours. Timeouts are in seconds."""

    context: Context
    _remote_type, _message_type = RemoteRegion, Message

    attach = awaitable(_Peer._attach)
    export = awaitable(_Peer._export)
    revoke = awaitable(_Peer._revoke)
    send = awaitable(_Peer._send)
    receive = awaitable(_Peer._receive)
    flush = awaitable(_Peer._flush)
    wait_closed = awaitable(_Peer._wait_closed)
    close = awaitable(_Peer._close)

    async def __aiter__(self) -> AsyncIterator[Message]:
        """Every message, until a side closes. The peer's death is an error."""
        while message := await drive(self._next()):
            yield message

    async def __aenter__(self) -> Peer:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Listener(BaseListener):
    """A meeting place that survives restarts."""

    close = awaitable(BaseListener._close)

    async def __aenter__(self) -> Listener:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


_Context = BaseContext[Region, Peer, Listener]


class Context(_Context):
    """Regions and peers. Its keys serve every peer that it has, later ones too."""

    _region_type, _peer_type, _listener_type = Region, Peer, Listener

    connect = awaitable(_Context._connect)
    listen = awaitable(_Context._listen)
    accept = awaitable(_Context._accept)
    publish = awaitable(_Context._publish)
    close = awaitable(_Context._close)

    async def __aiter__(self) -> AsyncIterator[Peer]:
        """Every peer that connects, until the context closes."""
        while peer := await drive(self._next()):
            yield peer

    async def __aenter__(self) -> Context:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def open(*, tls_key: TlsKey = None) -> Context:
    """For listening, and for regions that outlive a peer or that several peers share."""
    return Context(tls_key=tls_key)


async def connect(
    address: Path | None = None,
    *,
    path: Path | None = None,
    host: str | None = None,
    port: int | None = None,
    secret: str | bytes | None = None,
    name: str | None = None,
    wait: bool = False,
    tls_key: TlsKey = None,
    timeout: float | None = None,
) -> Peer:
    """Connects from a context of its own, which closes with the peer."""
    peer = await Context(tls_key=tls_key).connect(
        address,
        path=path,
        host=host,
        port=port,
        secret=secret,
        name=name,
        wait=wait,
        timeout=timeout,
    )
    peer._owns_context = True
    return peer


class Calls(BaseCalls):
    """As `hawser.Calls`. Each handler runs as a task, which is cancelled if its caller gives up."""

    _peer_type = Peer

    call = awaitable(BaseCalls._call)

    async def serve(self) -> None:
        """Runs handlers until a side closes. The peer's death is an error."""
        await drive(serve_on_tasks(self._halves.server))

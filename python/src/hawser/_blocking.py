"""The face whose calls block. `aio` has the other, on the same operations."""

from __future__ import annotations

from collections.abc import Iterator

from ._context import BaseContext, BaseListener, Path, TlsKey
from ._peer import BaseMessage, BasePeer
from ._region import BaseRegion
from ._remote import BaseRemoteRegion
from ._running import blocking, run
from ._serving.calls import BaseCalls
from ._serving.threads import serve_on_threads


class Region(BaseRegion):
    """Memory of this process, which peers can be given keys to."""

    export = blocking(BaseRegion._export)
    revoke = blocking(BaseRegion._revoke)
    wait_until = blocking(BaseRegion._wait_until)
    free = blocking(BaseRegion._free)

    def __enter__(self) -> Region:
        return self

    def __exit__(self, *_: object) -> None:
        self.free()


class RemoteRegion(BaseRemoteRegion):
    """A peer's region. Atomics take words of 32 or 64 `bits`, and give the old word, signed."""

    put = blocking(BaseRemoteRegion._put)
    get = blocking(BaseRemoteRegion._get)
    put_pages = blocking(BaseRemoteRegion._put_pages)
    get_pages = blocking(BaseRemoteRegion._get_pages)
    put_ranges = blocking(BaseRemoteRegion._put_ranges)
    get_ranges = blocking(BaseRemoteRegion._get_ranges)
    fetch_add = blocking(BaseRemoteRegion._fetch_add)
    fetch_and = blocking(BaseRemoteRegion._fetch_and)
    fetch_or = blocking(BaseRemoteRegion._fetch_or)
    fetch_xor = blocking(BaseRemoteRegion._fetch_xor)
    swap = blocking(BaseRemoteRegion._swap)
    compare_swap = blocking(BaseRemoteRegion._compare_swap)


class Message(BaseMessage):
    peer: Peer


_Peer = BasePeer[Region, RemoteRegion, Message]


class Peer(_Peer):
    """Another context, connected to ours. Any thread may call it. Timeouts are in seconds."""

    context: Context
    _remote_type, _message_type = RemoteRegion, Message

    attach = blocking(_Peer._attach)
    export = blocking(_Peer._export)
    revoke = blocking(_Peer._revoke)
    send = blocking(_Peer._send)
    receive = blocking(_Peer._receive)
    flush = blocking(_Peer._flush)
    wait_closed = blocking(_Peer._wait_closed)
    close = blocking(_Peer._close)

    def __iter__(self) -> Iterator[Message]:
        """Every message, until a side closes. The peer's death is an error."""
        while message := run(self._next):
            yield message

    def __enter__(self) -> Peer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Listener(BaseListener):
    """A meeting place that survives restarts."""

    close = blocking(BaseListener._close)

    def __enter__(self) -> Listener:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_Context = BaseContext[Region, Peer, Listener]


class Context(_Context):
    """Regions and peers. Its keys serve every peer that it has, later ones too."""

    _region_type, _peer_type, _listener_type = Region, Peer, Listener

    connect = blocking(_Context._connect)
    listen = blocking(_Context._listen)
    accept = blocking(_Context._accept)
    publish = blocking(_Context._publish)
    close = blocking(_Context._close)

    def __iter__(self) -> Iterator[Peer]:
        """Every peer that connects, until the context closes."""
        while peer := run(self._next):
            yield peer

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open(*, tls_key: TlsKey = None) -> Context:
    """For listening, and for regions that outlive a peer or that several peers share."""
    return Context(tls_key=tls_key)


def connect(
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
    peer = Context(tls_key=tls_key).connect(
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
    """Serves handlers to a peer, and calls the peer's. Values are JSON with tensors anywhere.

    A handler takes `(arguments, call)`. Making another for the same peer and tag adds handlers.
    `concurrency` is how many run at once, 8 by default. `max_bytes` is the most that is copied for
    one call's tensors, or for one result's: 1 GiB by default.
    """

    _peer_type = Peer

    call = blocking(BaseCalls._call)

    def serve(self) -> None:
        """Runs handlers until a side closes. The peer's death is an error."""
        run(serve_on_threads, self._halves.server)

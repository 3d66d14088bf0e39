from __future__ import annotations

import atexit
import contextlib
import os
import weakref

from ._arguments import Access, check_integer, check_name
from ._buffers import memory_of
from ._connection import Connection
from ._dial import closing_on_failure, dial
from ._errors import HawserError, error, invalid
from ._exports import Exports
from ._handshake import negotiate
from ._memory import Memory
from ._peer import Peer
from ._places import to_address
from ._region import Region
from ._segment import Segment
from ._waiting import Deadline

_EXIT_SECONDS = 5
_MAX_NAME_LENGTH = 1024

_contexts: weakref.WeakSet[Context] = weakref.WeakSet()


class Context:
    """Regions and peers. Its keys serve every peer that it connects to, later ones too."""

    def __init__(self) -> None:
        self._exports = Exports()
        self._regions: weakref.WeakSet[Region] = weakref.WeakSet()
        self._closed = False
        _contexts.add(self)

    def connect(
        self,
        address: str | os.PathLike[str] | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        host: str | None = None,
        port: int | None = None,
        secret: str | bytes | None = None,
        name: str | None = None,
        wait: bool = False,
        timeout: float | None = None,
    ) -> Peer:
        """With `wait`, it keeps trying until somebody listens there."""
        self._check_open()
        deadline = Deadline("connect", timeout)
        if name is not None and not (isinstance(name, str) and len(name) <= _MAX_NAME_LENGTH):
            raise invalid(f"name must be a str of at most {_MAX_NAME_LENGTH} characters.")
        exports = self._exports
        target = to_address(address, path, host, port, secret)
        link, theirs = dial(exports.incarnation, target, wait, deadline)
        with closing_on_failure(link):
            try:
                terms = negotiate(link, exports.incarnation, theirs, name, deadline)
            except ConnectionError as cause:
                raise error("UNREACHABLE", f"Connecting failed. {cause}") from cause
            self._check_open()
        connection = Connection(link, terms, exports.by_secret, exports.names)
        peer = Peer(self, connection, theirs, name)
        exports.connections.append(connection)
        connection.on_over.append(lambda: exports.connections.remove(connection))
        connection.start()
        return peer

    def allocate(self, byte_length: int) -> Region:
        """Zeroed host memory, which a peer on this host maps."""
        self._check_open()
        return self._add(Segment.create(check_integer(byte_length, "byte_length")).memory())

    def register(self, data: object) -> Region:
        """A region on a buffer, array or tensor, which it holds until it is freed."""
        self._check_open()
        return self._add(memory_of(data))

    def publish(
        self, name: str, data: object, *, access: Access = "read", stream: object = None
    ) -> str:
        """Gives a key, and lets any connected peer attach it by name, until the key ends.

        What is not a region is held until `peer.revoke` or `close`.
        """
        self._check_open()
        name = check_name(name)
        if isinstance(data, Region) and data._exports is self._exports:
            key = data.export(access=access, stream=stream)
        else:
            key = self._exports.issue(memory_of(data), access, stream)
        self._exports.publish(name, key)
        return key

    def close(self, *, timeout: float | None = None) -> None:
        """Closes every peer, and frees every region."""
        deadline = Deadline("close", timeout)
        self._closed = True
        connections = self._exports.connections[:]
        for connection in connections:
            connection.close()
        for connection in connections:
            connection.wait_until(lambda: False, deadline)
        for region in list(self._regions):
            region.free()
        self._exports.by_secret.clear()
        self._exports.names.by_name.clear()

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise error("CLOSED", "This context has been closed, or is from before a fork.")

    def _add(self, memory: Memory) -> Region:
        region = Region(self._exports, memory)
        self._regions.add(region)
        return region


def open() -> Context:
    """For regions that outlive a peer, or that several peers share."""
    return Context()


def connect(
    address: str | os.PathLike[str] | None = None,
    *,
    path: str | os.PathLike[str] | None = None,
    host: str | None = None,
    port: int | None = None,
    secret: str | bytes | None = None,
    name: str | None = None,
    wait: bool = False,
    timeout: float | None = None,
) -> Peer:
    """Connects from a context of its own, which closes with the peer."""
    peer = Context().connect(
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


@atexit.register
def _close_all() -> None:
    for context in list(_contexts):
        with contextlib.suppress(HawserError):
            context.close(timeout=_EXIT_SECONDS)


def _forked() -> None:
    for context in list(_contexts):
        context._closed = True
        for connection in context._exports.connections:
            connection.forked()
    _contexts.clear()


os.register_at_fork(after_in_child=_forked)

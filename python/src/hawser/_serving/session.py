from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .._arguments import Access
from .._attachments import Attachment
from .._capabilities import decode_key
from .._connection import Connection
from .._delivery import deliver
from .._errors import HawserError, error
from .._exports import Exports
from .._inbox import Arrival
from .._memory import Memory
from .._running import run
from .._segment import Segment
from .._waiting import Deadline

_MAX_IMPORTS = 64
_MIN_STAGING_BYTES = 256 << 10
_MAX_IDLE_BYTES = 128 << 20
_MAX_IDLE_SEGMENTS = 32


class Staged(NamedTuple):
    """Memory for copies of tensors. It is used again, so that the peer attaches it once."""

    memory: Memory
    key: str


class Session:
    """What calling and serving share, for one peer and one tag."""

    def __init__(self, connection: Connection, exports: Exports, tag: int) -> None:
        self.connection = connection
        self.monitor = connection.monitor
        self.max_bytes = 1 << 30
        #: What a key for this peer allows. Only a peer that maps has a use for writing.
        self.access: Access = "read-write" if connection.link.local else "read"
        self.exports = exports
        self._tag = tag
        self._secrets: set[str] = set()
        #: These two have the least recently used first.
        self._imports: OrderedDict[str, Attachment] = OrderedDict()
        self._idle: list[Staged] = []
        self._fetching = False
        self._on_message: Callable[[memoryview], None] = lambda _: None
        connection.on_over.append(self._let_go)

    def listen(self, on_message: Callable[[memoryview], None]) -> None:
        """It gets each message in order, under the monitor, so it must not wait."""
        inbox = self.connection.inbox
        self._on_message = inbox.takers[self._tag] = on_message
        inbox.watchers[self._tag] = self._take_queued
        self._take_queued()

    def send(self, message: bytes) -> None:
        """The caller holds the monitor."""
        self.connection.outbox.post(message, self._tag)

    def check_copy(self, byte_length: int) -> None:
        if byte_length > self.max_bytes:
            message = f"These tensors need a copy of {byte_length} bytes, and max_bytes is"
            remedy = "Raise that on both sides, or send less at a time."
            raise error("OUT_OF_RANGE", f"{message} {self.max_bytes}. {remedy}")

    async def attach(self, key: str, deadline: Deadline) -> Attachment:
        """It stays attached between calls, until its key ends."""
        with self.monitor:
            if key in self._imports:
                self._imports.move_to_end(key)
                return self._imports[key]
        with self.connection.reading_answers():
            wanted = {"secret": decode_key(key).secret}
            attachment = await self.connection.attachments.mapped(wanted, deadline)
        with self.monitor:
            attachment.validity.check()
            attachment.validity.on_stop = partial(self._imports.pop, key, None)
            self._imports[key] = attachment
            if len(self._imports) > _MAX_IMPORTS:
                self._imports.popitem(last=False)
        return attachment

    def issue(self, memory: Memory, access: Access) -> str:
        """A key for this peer alone, until `withdraw`."""
        key = self.exports.issue(memory, access)
        with self.monitor:
            self._secrets.add(decode_key(key).secret)
            if self.monitor.error is not None:
                self.withdraw(key)
        return key

    def withdraw(self, key: str) -> None:
        """The caller holds the monitor. The peer's grant holds the memory until it lets go."""
        secret = decode_key(key).secret
        self._secrets.discard(secret)
        if export := self.exports.by_secret.pop(secret, None):
            export.revoked = True
            self.connection.grants.revoke(export)

    def take_staging(self, byte_length: int) -> Staged:
        rounded = max(_MIN_STAGING_BYTES, 1 << (byte_length - 1).bit_length())
        with self.monitor:
            for index in reversed(range(len(self._idle))):
                if self._idle[index].memory.byte_length == rounded:
                    return self._idle.pop(index)
        memory = Segment.create(byte_length if rounded > _MAX_IDLE_BYTES else rounded).memory()
        return Staged(memory, self.issue(memory, self.access))

    def give_staging(self, staged: Staged) -> None:
        """The caller holds the monitor."""
        idle = self._idle
        if self.monitor.error is not None or staged.memory.byte_length > _MAX_IDLE_BYTES:
            self.withdraw(staged.key)
            return
        idle.append(staged)
        while (
            len(idle) > _MAX_IDLE_SEGMENTS
            or sum(each.memory.byte_length for each in idle) > _MAX_IDLE_BYTES
        ):
            self.withdraw(idle.pop(0).key)

    def _take_queued(self) -> None:
        inbox = self.connection.inbox
        while not self._fetching and (arrival := inbox.oldest(self._tag)):
            if len(arrival.inline) == arrival.envelope.byte_length:
                inbox.finish(arrival)
                self._on_message(memoryview(arrival.inline))
            else:
                # The reading thread cannot wait for the rest, since it must read that.
                self._fetching = arrival.taken = True
                name = "hawser fetch"
                threading.Thread(target=self._fetch, args=[arrival], name=name, daemon=True).start()

    def _fetch(self, arrival: Arrival) -> None:
        connection = self.connection
        try:
            # The monitor is held from the fetch's end, so that no later message can overtake it.
            with self.monitor:
                message = run(deliver, connection, arrival, None, Deadline("call", None))
                if message is not None:
                    self._on_message(memoryview(message))
                self._fetching = False
                self._take_queued()
                self.monitor.notify()
        except HawserError as failure:
            with self.monitor:
                connection.fail(failure)

    def _let_go(self) -> None:
        with self.monitor:
            self._idle.clear()
            self._imports.clear()
            secrets = list(self._secrets)
        self.exports.forget(secrets)

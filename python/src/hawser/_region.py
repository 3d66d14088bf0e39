from __future__ import annotations

import weakref
from typing import TypeVar

from ._arguments import Access, check_integer, check_range, check_width
from ._array import Viewable
from ._capabilities import decode_key
from ._copying import settled
from ._errors import error
from ._exports import Exports
from ._memory import HostMemory, Memory
from ._running import uninterrupted
from ._segment import Segment
from ._waiting import Deadline
from ._watches import Comparison

Self = TypeVar("Self", bound="BaseRegion")


class BaseRegion(Viewable):
    """Memory of this process, which peers can be given keys to."""

    def __init__(self, exports: Exports, memory: Memory, parent: BaseRegion | None = None) -> None:
        self.memory = memory.name
        self.byte_length = memory.byte_length
        self._exports = exports
        self._held: Memory | None = memory
        self._parent = parent
        self._parts: weakref.WeakSet[BaseRegion] = weakref.WeakSet()
        #: Its own keys, and those of all its subregions, which may be gone.
        self._secrets: set[str] = set()
        #: By access, the key under which calls lend it.
        self._standing: dict[str, str] = {}

    @uninterrupted
    def subregion(self: Self, offset: int, byte_length: int) -> Self:
        """A part with its own keys and views. It is freed with this region at the latest."""
        size = check_integer(byte_length, "byte_length")
        memory = self._memory().part(check_range(offset, size, self.byte_length), size)
        part = type(self)(self._exports, memory, self)
        self._parts.add(part)
        return part

    def __repr__(self) -> str:
        return f"<hawser.Region of {self.byte_length} bytes in {self.memory}>"

    async def _export(self, *, access: Access = "read-write", stream: object = None) -> str:
        """Makes a key, once queued GPU work is done: that of `stream`, or else all of it."""
        await settled(self._memory(), stream)
        return self._issue(access)

    async def _revoke(self, key: str, *, timeout: float | None = None) -> None:
        """Once this returns, nothing more lands through the key."""
        secret = self._exports.secret_of(key, self._secrets)
        await self._end_keys([secret], Deadline("revoke", timeout))

    async def _wait_until(
        self,
        offset: int,
        comparison: Comparison,
        value: int,
        *,
        bits: int = 32,
        timeout: float | None = None,
    ) -> int:
        """Gives the word once it compares so. That is signed, unless `value` fits only unsigned."""
        deadline = Deadline("wait", timeout)
        offset = check_range(offset, check_width(bits), self.byte_length)
        watches = self._exports.watches
        return await watches.until(self._memory, offset, comparison, value, bits, deadline)

    async def _free(self, *, timeout: float | None = None) -> None:
        """Revokes every key. The memory itself goes with the last view of it."""
        deadline = Deadline("free", timeout)
        self._drop()
        self._exports.watches.touch()
        await self._end_keys(list(self._secrets), deadline)

    def _drop(self) -> None:
        self._held = None
        for part in list(self._parts):
            part._drop()

    def _lineage(self) -> list[BaseRegion]:
        return [self, *self._parent._lineage()] if self._parent else [self]

    def _issue(self, access: Access) -> str:
        key = self._exports.issue(self._memory(), access)
        for each in self._lineage():
            each._secrets.add(decode_key(key).secret)
        return key

    async def _end_keys(self, secrets: list[str], deadline: Deadline) -> None:
        await self._exports.revoke(secrets, deadline)
        for each in self._lineage():
            each._secrets.difference_update(secrets)

    def _lendable(self, exports: Exports) -> bool:
        """Whether a peer of that context can map it."""
        memory = self._memory()
        mappable = not isinstance(memory, HostMemory) or Segment.around(memory) is not None
        return exports is self._exports and mappable

    def _standing_key(self, access: Access) -> str:
        """The same each time, so that a peer attaches it once."""
        self._memory()
        if access not in self._standing:
            self._standing[access] = self._issue(access)
        return self._standing[access]

    def _memory(self) -> Memory:
        if self._held is None:
            raise error("CLOSED", "This region has been freed, or its context closed.")
        return self._held

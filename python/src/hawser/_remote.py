from __future__ import annotations

import weakref
from collections.abc import Mapping
from functools import partial
from typing import Any, TypedDict, TypeVar

from . import _indices
from . import _packets as wire
from ._arguments import check_integer, check_range, check_tag, check_width, check_word
from ._array import Viewable
from ._attachments import Attachment
from ._buffers import memory_of, source_of
from ._connection import Connection
from ._errors import error, invalid, read_only
from ._layouts import Layout, whole
from ._memory import HostMemory, Memory
from ._running import Work, uninterrupted
from ._terms import TRANSPORTS
from ._validity import Validity
from ._waiting import Deadline

Self = TypeVar("Self", bound="BaseRemoteRegion")
#: A list, or an array or tensor of one dimension, of integers.
Integers = Any


class Notify(TypedDict, total=False):
    """A message for the region's owner, which is sent only if, and after, a transfer succeeds."""

    tag: int
    data: object


def _check_notice(notify: object) -> tuple[Memory, int]:
    if not isinstance(notify, Mapping) or not notify.keys() <= {"tag", "data"}:
        raise invalid(f"notify must be a dict with a tag and data, not {notify!r:.40}.")
    data = memory_of(notify.get("data", b""), may_copy=True)
    if not isinstance(data, HostMemory):
        raise invalid("The data of a notify must be in host memory.")
    # A copy, since the transfer may overwrite it.
    return HostMemory(memoryview(bytes(data.view))), check_tag(notify.get("tag", 0))


class Lease:
    """Holds an attachment for a remote region and its subregions, until the owner wants it back.

    After that only views and running transfers hold the memory. A remote region that a program
    merely keeps must not, or a pool's `acquire` could wait for it for ever.
    """

    def __init__(self, attachment: Attachment) -> None:
        validity = attachment.validity
        self.attachment: Attachment | None = attachment
        # The validity lasts as long as the attachment, so it must not hold this.
        validity.on_stop = partial(Lease._on_stop, weakref.ref(self), validity)
        if validity.error is not None:
            validity.on_stop()

    @staticmethod
    def _on_stop(reference: weakref.ref[Lease], validity: Validity) -> None:
        if validity.wanted_back and (lease := reference()) is not None:
            lease.attachment = None


class BaseRemoteRegion(Viewable):
    """A peer's region. Atomics take words of 32 or 64 `bits`, and give the old word, signed."""

    def __init__(
        self, connection: Connection, attachment: Attachment, lease: Lease | None = None
    ) -> None:
        self.memory = attachment.memory
        self.byte_length = attachment.byte_length
        #: `shm` or `cuda-ipc` where it is mapped, and otherwise `control`.
        self.transport = TRANSPORTS[attachment.kind] if attachment.mapped else "control"
        self._connection = connection
        self._validity = attachment.validity
        #: None once it is detached.
        self._lease: Lease | None = lease or Lease(attachment)
        #: Where it starts in the attachment.
        self._base = 0
        #: It is held so that its own parent's `detach` still reaches this.
        self._parent: BaseRemoteRegion | None = None
        self._parts: weakref.WeakSet[BaseRemoteRegion] = weakref.WeakSet()

    @property
    def revoked(self) -> bool:
        """Whether the owner has revoked the key, freed the region or gone away."""
        return self._validity.error is not None

    @uninterrupted
    def subregion(self: Self, offset: int, byte_length: int) -> Self:
        """A window with the same calls. Offsets and pages count from its start."""
        size = check_integer(byte_length, "byte_length")
        start = check_range(offset, size, self.byte_length)
        lease = self._lease
        part = type(self)(self._connection, self._attached(), lease)
        part._base, part.byte_length, part._parent = self._base + start, size, self
        self._parts.add(part)
        return part

    def detach(self) -> None:
        """Lets go of the region and its subregions. Views keep it mapped until they are gone."""
        self._lease = None
        for part in list(self._parts):
            part.detach()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.detach()

    def __repr__(self) -> str:
        return f"<hawser.RemoteRegion of {self.byte_length} bytes in {self.memory}>"

    async def _put(
        self,
        source: object,
        offset: int = 0,
        *,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Writes the source at `offset`. When this returns, the peer can see it."""
        deadline, local = Deadline("put", timeout), await self._source(source, stream)
        start = check_range(offset, local.byte_length, self.byte_length)
        await self._move(True, local, whole(start, 0, local.byte_length), notify, stream, deadline)

    async def _get(
        self,
        target: object,
        offset: int = 0,
        *,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Fills the target from `offset` on."""
        deadline, local = Deadline("get", timeout), memory_of(target, written=True)
        start = check_range(offset, local.byte_length, self.byte_length)
        await self._move(False, local, whole(0, start, local.byte_length), notify, stream, deadline)

    async def _put_pages(
        self,
        source: object,
        *,
        page_bytes: int,
        source_pages: Integers,
        target_pages: Integers,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Writes page `source_pages[i]` of the source to page `target_pages[i]` of the region."""
        deadline, local = Deadline("put", timeout), await self._source(source, stream)
        sizes = self.byte_length, local.byte_length
        layout = await Work(_indices.pages, page_bytes, target_pages, source_pages, *sizes)
        await self._move(True, local, layout, notify, stream, deadline)

    async def _get_pages(
        self,
        target: object,
        *,
        page_bytes: int,
        source_pages: Integers,
        target_pages: Integers,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Reads page `source_pages[i]` of the region into page `target_pages[i]` of the target."""
        deadline, local = Deadline("get", timeout), memory_of(target, written=True)
        sizes = local.byte_length, self.byte_length
        layout = await Work(_indices.pages, page_bytes, target_pages, source_pages, *sizes)
        await self._move(False, local, layout, notify, stream, deadline)

    async def _put_ranges(
        self,
        source: object,
        *,
        source_offsets: Integers,
        target_offsets: Integers,
        lengths: Integers,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Writes `lengths[i]` bytes from `source_offsets[i]` to `target_offsets[i]` there."""
        deadline, local = Deadline("put", timeout), await self._source(source, stream)
        sizes = self.byte_length, local.byte_length
        layout = await Work(_indices.ranges, target_offsets, source_offsets, lengths, *sizes)
        await self._move(True, local, layout, notify, stream, deadline)

    async def _get_ranges(
        self,
        target: object,
        *,
        source_offsets: Integers,
        target_offsets: Integers,
        lengths: Integers,
        notify: Notify | None = None,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Reads `lengths[i]` bytes from the region's `source_offsets[i]` to `target_offsets[i]`."""
        deadline, local = Deadline("get", timeout), memory_of(target, written=True)
        sizes = local.byte_length, self.byte_length
        layout = await Work(_indices.ranges, target_offsets, source_offsets, lengths, *sizes)
        await self._move(False, local, layout, notify, stream, deadline)

    async def _fetch_add(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return await self._atomic(wire.ADD, offset, value, value, bits, timeout)

    async def _fetch_and(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return await self._atomic(wire.AND, offset, value, value, bits, timeout)

    async def _fetch_or(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return await self._atomic(wire.OR, offset, value, value, bits, timeout)

    async def _fetch_xor(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return await self._atomic(wire.XOR, offset, value, value, bits, timeout)

    async def _swap(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return await self._atomic(wire.SWAP, offset, value, value, bits, timeout)

    async def _compare_swap(
        self,
        offset: int,
        expected: int,
        value: int,
        *,
        bits: int = 32,
        timeout: float | None = None,
    ) -> int:
        return await self._atomic(wire.COMPARE_SWAP, offset, value, expected, bits, timeout)

    def _attached(self, written: bool = False) -> Attachment:
        if (lease := self._lease) is None:
            raise error("CLOSED", "This remote region has been detached.")
        attachment = lease.attachment
        # A lease ends only after its validity has.
        self._validity.check()
        assert attachment is not None
        if written and not attachment.writable:
            raise read_only()
        return attachment

    def _memory(self) -> Memory:
        attachment = self._attached()
        if attachment.mapped is None:
            message = f"This region is not mapped. {attachment.reason} Use get to copy it."
            raise error("UNSUPPORTED", message)
        if attachment.kind != "host" and not attachment.writable:
            message = "A GPU has no mapping whose stores stay private, so a view needs a"
            raise error("UNSUPPORTED", f"{message} read-write key. Use get to copy it.")
        return attachment.mapped.part(self._base, self.byte_length)

    async def _source(self, source: object, stream: object) -> Memory:
        self._attached(written=True)
        return await source_of(source, stream)

    async def _move(
        self,
        put: bool,
        local: Memory,
        layout: Layout,
        notify: Notify | None,
        stream: object,
        deadline: Deadline,
    ) -> None:
        notice = None if notify is None else _check_notice(notify)
        await self._attached().move(put, local, self._base, layout, deadline, stream, ordered=True)
        if notice is not None:
            await self._connection.outbox.send(*notice, False, deadline)

    async def _atomic(
        self,
        operation: int,
        offset: int,
        value: int,
        expected: int,
        bits: int,
        timeout: float | None,
    ) -> int:
        deadline, width = Deadline("atomic", timeout), check_width(bits)
        start = self._base + check_range(offset, width, self.byte_length)
        words = [
            (check_word(each, bits) % (1 << bits)).to_bytes(width, "little")
            for each in (value, expected)
        ]
        attachment = self._attached(written=True)
        atomic = wire.Atomic(attachment.exposure, operation, start, *words)
        return int.from_bytes(await attachment.atomic(atomic, deadline), "little", signed=True)

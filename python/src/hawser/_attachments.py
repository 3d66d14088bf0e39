"""The importer's half of keys."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from functools import partial

from . import _atomics
from ._calls import Calls
from ._copying import copy, is_quick, settled
from ._cuda.mapping import map_key
from ._errors import HawserError, error, stale_key, violation
from ._fields import Fields
from ._frames import WAKE, encode_frame
from ._janitor import after_collection
from ._layouts import Layout
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import Atomic, attachment_exposure
from ._requests import Requests
from ._running import T, Work
from ._segment import Segment
from ._terms import TRANSPORTS
from ._validity import Validity
from ._waiting import Deadline, Monitor

_WAKE = encode_frame(WAKE)


class Claim:
    """While anything refers to this, the owner keeps the memory for us."""


class _News:
    published = False


class Attachment:
    def __init__(
        self, table: Attachments, id: int, validity: Validity, claim: Claim, shape: Fields
    ) -> None:
        self.validity = validity
        self.mapped: Memory | None = None
        #: Why nothing is mapped.
        self.reason = ""
        self.exposure = attachment_exposure(id)
        self.memory, self.kind = shape.text("memory"), shape.text("kind")
        self.byte_length = shape.size("byteLength")
        self.writable = shape.text("access") == "read-write"
        self._table = table
        self._id = id
        self._claim = claim
        self._shape = shape

    async def map(self, deadline: Deadline) -> None:
        """Where it cannot, requests serve instead."""
        try:
            self.mapped = await self._map(deadline)
        except HawserError as failure:
            if failure.code not in ("HAWSER_UNSUPPORTED", "HAWSER_NO_DEVICE"):
                raise
            self.reason = str(failure)
        self.validity.check()

    async def move(
        self,
        put: bool,
        local: Memory,
        base: int,
        layout: Layout,
        deadline: Deadline,
        stream: object = None,
        ordered: bool = False,
    ) -> None:
        """The layout's remote offsets count from `base`.

        If `ordered`, it follows queued GPU work: that of `stream`, or else all on `local`'s GPU.
        """
        table, remote = self._table, self.mapped
        table.monitor.check()
        if remote is None:
            self.validity.check()
            if ordered:
                await settled(local, stream)
            await table.requests.move(put, self.exposure, base, local, layout, deadline)
            return
        await table.requests.drained(deadline)
        if isinstance(remote, HostMemory):
            remote = HostMemory(remote.view[base:], guarded=True)
        elif base > 0:
            remote = remote.part(base, self.byte_length - base)
        target, source = (remote, local) if put else (local, remote)
        # Waking a process takes a quarter as long as a GPU's pages do, and they hold no flag.
        wakes = put and (self.kind == "host" or layout.length == 1)

        def work() -> None:
            # Outside the guard, so that the owner's revocation does not wait for our kernels.
            if ordered and stream is None:
                local.wait_for_work(None)
            self._guarded(wakes, copy, target, source, layout, stream)

        if stream is None and is_quick(target, source, layout):
            work()
        else:
            await Work(work)

    async def atomic(self, atomic: Atomic, deadline: Deadline) -> bytes:
        """A GPU's words are changed by their owner, so that atomics on them take turns."""
        self._table.monitor.check()
        if isinstance(self.mapped, HostMemory):
            if _atomics.available():
                return self._guarded(True, _atomics.apply, self.mapped, atomic)
            _atomics.warn_of_absence("atomics on mapped memory wait for its owner")
        return await self._table.requests.atomic(atomic, deadline)

    def _guarded(self, wakes: bool, function: Callable[..., T], *arguments: object) -> T:
        """Holds off the answer to a revocation while it uses the mapping."""
        monitor, link = self._table.monitor, self._table.link
        with monitor:
            self.validity.enter()
        try:
            return function(*arguments)
        finally:
            with monitor:
                # It makes a `wait_until` look again. An owner that reads nothing needs no more.
                if wakes and not link.writes:
                    link.write(_WAKE)
                self.validity.leave()
                if self.validity.error is not None:
                    monitor.notify()

    async def _map(self, deadline: Deadline) -> Memory:
        calls, transport = self._table.calls, TRANSPORTS.get(self.kind)
        if transport is None or transport in self._table.unusable:
            unknown = f"Python cannot map {self.kind} memory."
            raise error("UNSUPPORTED", self._table.unusable.get(transport or "", unknown))
        offset, allocation_bytes = self._shape.size("offset"), self._shape.size("allocationBytes")
        if offset + self.byte_length > allocation_bytes:
            raise violation("a region that lies outside its allocation")
        parcel = await calls.request("pack", {"id": self._id, "transport": transport}, deadline)
        whole: Memory
        if self.kind == "cuda":
            key = Fields(parcel.details)
            whole = await map_key(key, allocation_bytes, self._claim, calls, deadline)
        elif parcel.descriptors:
            if isinstance(parcel.details, dict) and parcel.details.get("file") is True:
                self.writable = False
                segment = Segment.open_file(parcel.descriptors[0], allocation_bytes)
            else:
                segment = Segment.open(parcel.descriptors[0], allocation_bytes, self.writable)
            segment.keep = self._claim
            self.validity.segment = weakref.ref(segment)
            whole = segment.memory()
            if not self.writable:
                whole.view, whole.writable = whole.view.toreadonly(), False
        else:
            raise error("UNSUPPORTED", "Its owner registered it instead of allocating it.")
        return whole.part(offset, self.byte_length)


class Attachments:
    """One peer's attachments."""

    def __init__(
        self,
        link: Link,
        monitor: Monitor,
        calls: Calls,
        requests: Requests,
        unusable: dict[str, str],
    ) -> None:
        self.link = link
        self.monitor = monitor
        self.calls = calls
        self.requests = requests
        self.unusable = unusable
        self._by_id: dict[int, Validity] = {}
        self._last_id = 0
        #: By each name that a thread waits for.
        self._news: weakref.WeakValueDictionary[str, _News] = weakref.WeakValueDictionary()
        calls.slow_handlers["revoke"] = self._revoke
        calls.handlers["published"] = self._published
        # No mapping is cached here, so each goes with its last view.
        calls.handlers["cuda-ipc/freed"] = lambda _: None

    @property
    def busy(self) -> bool:
        return any(validity.users for validity in self._by_id.values())

    async def open(self, wanted: Mapping[str, object], deadline: Deadline) -> Attachment:
        """`wanted` has a key's `secret`, or a `name`."""
        validity, claim = Validity(), Claim()
        with self.monitor:
            self.monitor.check()
            while (id := self._last_id % 0x7FFF_FFFF + 1) in self._by_id:
                self._last_id = id
            self._last_id = id
            self._by_id[id] = validity
        after_collection(claim, partial(self._let_go, id))
        answer = await self.calls.request("attach", {"id": id, **wanted}, deadline)
        return Attachment(self, id, validity, claim, Fields(answer.details))

    async def mapped(self, wanted: Mapping[str, object], deadline: Deadline) -> Attachment:
        attachment = await self.open(wanted, deadline)
        await attachment.map(deadline)
        return attachment

    async def named(self, name: str, wait: bool, deadline: Deadline) -> Attachment:
        """With `wait`, it tries again each time that the name is published."""
        while True:
            with self.monitor:
                news = self._news.setdefault(name, _News())
            try:
                return await self.mapped({"name": name, "watch": wait}, deadline)
            except HawserError as failure:
                if not wait or failure.code != "HAWSER_STALE_KEY":
                    raise
            with self.monitor:
                await self.monitor.wait(partial(getattr, news, "published"), deadline)

    def stop(self, failure: HawserError, then: Callable[[], None]) -> None:
        """`then` runs once nothing more can land through any key."""
        left = len(self._by_id) + 1

        def one_less() -> None:
            nonlocal left
            left -= 1
            if left == 0:
                then()

        for validity in list(self._by_id.values()):
            validity.stop(failure, one_less)
        one_less()

    def _let_go(self, id: int) -> None:
        with self.monitor:
            del self._by_id[id]
            self.calls.notify("detach", {"id": id})

    def _revoke(self, request: Fields, answer: Callable[[], None]) -> None:
        validity = self._by_id.get(request.size("id"), Validity())
        validity.wanted_back = request.raw.get("pooled") is True
        validity.stop(stale_key(), answer)

    def _published(self, notice: Fields) -> None:
        if news := self._news.pop(notice.text("name"), None):
            news.published = True

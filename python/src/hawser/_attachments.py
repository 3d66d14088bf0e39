"""The importer's half of keys."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Mapping
from functools import partial

from ._calls import Calls
from ._cuda.mapping import map_key
from ._errors import HawserError, error, stale_key, violation
from ._fields import Fields
from ._handshake import TRANSPORTS
from ._janitor import after_collection
from ._memory import Memory
from ._packets import attachment_exposure
from ._requests import Requests
from ._segment import Segment
from ._waiting import Deadline, Monitor


class Validity:
    """Whether a key still holds. It outlives a detach, for the sake of views."""

    def __init__(self) -> None:
        self.error: HawserError | None = None
        self.segment: weakref.ref[Segment] | None = None
        #: Held while bytes move through the mapping.
        self.copying = threading.Lock()
        self.on_stop: Callable[[], object] | None = None

    def check(self) -> None:
        if self.error is not None:
            raise self.error.again()

    def stop(self, failure: HawserError) -> None:
        self.error = self.error or failure
        with self.copying:
            if self.segment is not None and (segment := self.segment()):
                segment.isolate()
        if self.on_stop is not None:
            self.on_stop()


class Claim:
    """While anything refers to this, the owner keeps the memory for us."""


class _News:
    published = False


class Attachment:
    def __init__(
        self, table: Attachments, wanted: Mapping[str, object], deadline: Deadline
    ) -> None:
        """`wanted` has a key's `secret`, or a `name`."""
        self.validity = Validity()
        self.mapped: Memory | None = None
        #: Why nothing is mapped.
        self.reason = ""
        self._table = table
        self._claim = Claim()
        self._id = table.add(self.validity, self._claim)
        self.exposure = attachment_exposure(self._id)
        answer = table.calls.request("attach", {"id": self._id, **wanted}, deadline)
        self._shape = Fields(answer.details)
        self.memory, self.kind = self._shape.text("memory"), self._shape.text("kind")
        self.byte_length = self._shape.size("byteLength")
        self.writable = self._shape.text("access") == "read-write"

    def map(self, deadline: Deadline) -> None:
        """Where it cannot, requests serve instead."""
        try:
            self.mapped = self._map(deadline)
        except HawserError as failure:
            if failure.code not in ("HAWSER_UNSUPPORTED", "HAWSER_NO_DEVICE"):
                raise
            self.reason = str(failure)
        self.validity.check()

    def move(self, put: bool, local: Memory, offset: int, deadline: Deadline) -> None:
        self._table.monitor.check()
        if self.mapped is None:
            self.validity.check()
            requests = self._table.requests
            (requests.put if put else requests.get)(self.exposure, offset, local, deadline)
            return
        remote = self.mapped.part(offset, local.byte_length)
        target, source = (remote, local) if put else (local, remote)
        with self.validity.copying:
            self.validity.check()
            target.fill(source)

    def _map(self, deadline: Deadline) -> Memory:
        calls, transport = self._table.calls, TRANSPORTS.get(self.kind)
        if transport is None or transport in self._table.unusable:
            unknown = f"Python cannot map {self.kind} memory."
            raise error("UNSUPPORTED", self._table.unusable.get(transport or "", unknown))
        offset, allocation_bytes = self._shape.size("offset"), self._shape.size("allocationBytes")
        if offset + self.byte_length > allocation_bytes:
            raise violation("a region that lies outside its allocation")
        parcel = calls.request("pack", {"id": self._id, "transport": transport}, deadline)
        whole: Memory
        if self.kind == "cuda":
            whole = map_key(Fields(parcel.details), allocation_bytes, self._claim, calls, deadline)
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
        self, monitor: Monitor, calls: Calls, requests: Requests, unusable: dict[str, str]
    ) -> None:
        self.monitor = monitor
        self.calls = calls
        self.requests = requests
        self.unusable = unusable
        self._by_id: dict[int, Validity] = {}
        self._last_id = 0
        #: By each name that a thread waits for.
        self._news: weakref.WeakValueDictionary[str, _News] = weakref.WeakValueDictionary()
        calls.handlers.update(revoke=self._revoke, published=self._published)
        # No mapping is cached here, so each goes with its last view.
        calls.handlers["cuda-ipc/freed"] = lambda _: None

    def named(self, name: str, wait: bool, deadline: Deadline) -> Attachment:
        """With `wait`, it tries again each time that the name is published."""
        while True:
            with self.monitor:
                news = self._news.setdefault(name, _News())
            try:
                attachment = Attachment(self, {"name": name, "watch": wait}, deadline)
                attachment.map(deadline)
                return attachment
            except HawserError as failure:
                if not wait or failure.code != "HAWSER_STALE_KEY":
                    raise
            with self.monitor:
                while not news.published:
                    self.monitor.pause(deadline)

    def add(self, validity: Validity, claim: Claim) -> int:
        with self.monitor:
            self.monitor.check()
            while (id := self._last_id % 0x7FFF_FFFF + 1) in self._by_id:
                self._last_id = id
            self._last_id = id
            self._by_id[id] = validity
        after_collection(claim, partial(self._let_go, id))
        return id

    def stop(self, failure: HawserError) -> None:
        for validity in self._by_id.values():
            validity.stop(failure)

    def _let_go(self, id: int) -> None:
        with self.monitor:
            del self._by_id[id]
            self.calls.notify("detach", {"id": id})

    def _revoke(self, request: Fields) -> None:
        if validity := self._by_id.get(request.size("id")):
            validity.stop(stale_key())

    def _published(self, notice: Fields) -> None:
        if news := self._news.pop(notice.text("name"), None):
            news.published = True

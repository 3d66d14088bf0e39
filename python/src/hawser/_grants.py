"""The owner's half of attachments."""

from __future__ import annotations

import threading
from dataclasses import dataclass

from ._calls import Answer, Calls, Parcel
from ._cuda.blocks import Block, SharedBlocks
from ._cuda.memory import CudaMemory
from ._errors import stale_key, unpublished, violation
from ._fields import Fields
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import attachment_exposure
from ._responder import Exposure
from ._segment import Segment
from ._terms import TRANSPORTS


@dataclass(eq=False)
class Export:
    """What one key opens."""

    memory: Memory
    access: str
    revoked: bool = False
    #: What it was published as.
    name: str = ""


class Names:
    """The keys that a context has published, by name."""

    def __init__(self) -> None:
        self.by_name: dict[str, Export] = {}
        self._lock = threading.Lock()

    def add(self, name: str, export: Export) -> None:
        with self._lock:
            export.name = name
            self.by_name[name] = export

    def remove(self, export: Export) -> None:
        with self._lock:
            if self.by_name.get(export.name) is export:
                del self.by_name[export.name]


@dataclass
class Grant:
    """It holds the memory until the importer has let go."""

    source: Export
    segment: Segment | None
    block: Block | None = None
    revocation: Answer | None = None


class Grants:
    def __init__(
        self,
        link: Link,
        calls: Calls,
        exports: dict[str, Export],
        names: Names,
        exposures: dict[int, Exposure],
    ) -> None:
        self._link = link
        self._calls = calls
        self._exports = exports
        self._names = names
        self._exposures = exposures
        #: The peer has waited for a name, so it is told of each that is published.
        self.watches_names = False
        self._by_id: dict[int, Grant] = {}
        self._blocks = SharedBlocks(calls)
        calls.handlers.update(attach=self._attach, pack=self._pack, detach=self._detach)

    def revoke(self, source: Export) -> None:
        for id, grant in self._by_id.items():
            if grant.source is source and grant.revocation is None:
                self._exposures.pop(attachment_exposure(id), None)
                # Replies that wait for room must not read what the program writes there next.
                self._link.writes.own()
                grant.revocation = self._calls.ask("revoke", {"id": id})

    def quiet(self, source: Export) -> bool:
        """Whether nothing more can land through the key."""
        return all(
            grant.revocation is not None and isinstance(grant.revocation.outcome, Parcel)
            for grant in self._by_id.values()
            if grant.source is source
        )

    def release(self) -> None:
        """Only once the peer has closed its end, which it does when its transfers have drained."""
        self._by_id.clear()
        self._exposures.clear()

    def _attach(self, request: Fields) -> Parcel:
        id, name = request.size("id"), request.text("name") if "name" in request else None
        if name is None:
            source = self._exports.get(request.text("secret"))
        else:
            source = self._names.by_name.get(name)
        self.watches_names |= request.raw.get("watch") is True
        if id in self._by_id:
            raise violation("an attachment id that is in use")
        if source is None or source.revoked:
            raise stale_key() if name is None else unpublished(name)
        memory = source.memory
        segment = Segment.around(memory) if isinstance(memory, HostMemory) else None
        self._by_id[id] = Grant(source, segment)
        self._exposures[attachment_exposure(id)] = Exposure(memory, source.access == "read-write")
        return Parcel(
            {
                "memory": memory.name,
                "kind": memory.kind,
                "offset": memory.address - segment.address if segment else 0,
                "byteLength": memory.byte_length,
                "allocationBytes": (segment or memory).byte_length,
                "misalignment": memory.address % 8,
                "access": source.access,
            }
        )

    def _pack(self, request: Fields) -> Parcel:
        grant = self._by_id.get(request.size("id"))
        transport = request.text("transport") if self._link.local else None
        if grant is None or transport != TRANSPORTS[grant.source.memory.kind]:
            raise violation("a request about no attachment, or for a transport that is not there")
        memory = grant.source.memory
        if grant.source.revoked:
            raise stale_key()
        if grant.segment is not None:
            return Parcel(None, [grant.segment.descriptor])
        if isinstance(memory, HostMemory):
            return memory.describe_for_attach()
        assert isinstance(memory, CudaMemory)
        grant.block = grant.block or self._blocks.share(memory)
        return Parcel(grant.block.key(memory))

    def _detach(self, request: Fields) -> None:
        id = request.size("id")
        self._exposures.pop(attachment_exposure(id), None)
        grant = self._by_id.pop(id, None)
        if grant is not None and grant.block is not None:
            self._blocks.withdraw(grant.block, grant.source.memory)

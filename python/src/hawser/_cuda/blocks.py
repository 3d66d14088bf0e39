"""The owner's side of CUDA keys: the driver's allocations that lie beneath a tensor."""

from __future__ import annotations

import itertools
import secrets
from collections import Counter
from ctypes import byref, c_uint64
from typing import NamedTuple

from .._calls import Calls, Parcel
from .._errors import HawserError, error, stale_key
from .._fields import Fields
from .._system import Descriptor
from .device import Device
from .driver import POSIX_DESCRIPTOR, IpcHandle, ask, call
from .memory import CudaMemory

_CHUNKS_PER_ANSWER = 64
_PROCESS = secrets.token_hex(16)
_ids = itertools.count(1)

#: Each one's address and size.
_Chunks = tuple[tuple[int, int], ...]


class Block(NamedTuple):
    """A whole allocation, with its IPC handle, or a run of VMM chunks, which have none."""

    id: int
    device: Device
    chunks: _Chunks
    handle: str | None

    @property
    def base(self) -> int:
        return self.chunks[0][0]

    def key(self, memory: CudaMemory) -> dict[str, object]:
        return {
            "id": self.id,
            "uuid": self.device.uuid,
            "base": f"{self.base:x}",
            "size": sum(size for _, size in self.chunks),
            **({"handle": self.handle, "sort": "ipc"} if self.handle else {"sort": "vmm"}),
            "offset": memory.address - self.base,
            "process": _PROCESS,
        }


def _chunks_beneath(memory: CudaMemory) -> _Chunks:
    chunks, address = [], memory.address
    while address < memory.address + memory.byte_length:
        size = c_uint64()
        base = ask("cuMemGetAddressRange_v2", byref(size), address, code="UNSUPPORTED")
        chunks.append((base, size.value))
        address = base + size.value
    return tuple(chunks)


def _export_chunk(address: int) -> Descriptor:
    chunk = ask("cuMemRetainAllocationHandle", address, code="UNSUPPORTED")
    try:
        name = "cuMemExportToShareableHandle"
        return Descriptor(ask(name, chunk, POSIX_DESCRIPTOR, 0, code="UNSUPPORTED"))
    finally:
        call("cuMemRelease", chunk)


def _handle_of(chunks: _Chunks) -> str | None:
    """None if they are VMM chunks that can be shared."""
    try:
        _export_chunk(chunks[0][0])
        return None
    except HawserError as failure:
        reason = f"That memory can be shared neither by descriptor ({failure}) nor by IPC handle"
    handle = IpcHandle()
    try:
        if len(chunks) > 1:
            raise error("UNSUPPORTED", "it spans several allocations")
        call("cuIpcGetMemHandle", byref(handle), chunks[0][0])
    except HawserError as failure:
        raise error("UNSUPPORTED", f"{reason} ({failure}).") from None
    return bytes(handle).hex()


class SharedBlocks:
    """The blocks that one peer has keys to. While it has, a tensor keeps each one allocated."""

    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._by_chunks: dict[_Chunks, Block] = {}
        self._by_id: dict[int, Block] = {}
        self._holders: Counter[int] = Counter()
        calls.handlers["cuda-ipc/handle"] = self._on_handle

    def share(self, memory: CudaMemory) -> Block:
        with memory.device.current():
            chunks = _chunks_beneath(memory)
            block = self._by_chunks.get(chunks)
            block = block or Block(next(_ids), memory.device, chunks, _handle_of(chunks))
        self._by_chunks[chunks] = self._by_id[block.id] = block
        self._holders[block.id] += 1
        return block

    def withdraw(self, block: Block, memory: object) -> None:
        """After the last one the peer unmaps the block, which must not be freed until it has."""
        self._holders[block.id] -= 1
        if self._holders[block.id] == 0:
            del self._holders[block.id], self._by_id[block.id], self._by_chunks[block.chunks]
            details = {"id": block.id, "base": f"{block.base:x}"}
            self._calls.ask("cuda-ipc/freed", details).keep = memory

    def _on_handle(self, request: Fields) -> Parcel:
        block = self._by_id.get(request.size("id"))
        if block is None:
            raise stale_key()
        if block.handle is not None:
            return Parcel({"handle": block.handle})
        chunks = block.chunks[request.size("first") :][:_CHUNKS_PER_ANSWER]
        with block.device.current():
            descriptors = [_export_chunk(address) for address, _ in chunks]
        return Parcel({"sizes": [size for _, size in chunks]}, descriptors)

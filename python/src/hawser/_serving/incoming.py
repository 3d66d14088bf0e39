from __future__ import annotations

from typing import Any

from .._array import WIDTHS
from .._cuda.device import devices
from .._cuda.memory import CudaMemory
from .._errors import HawserError, invalid
from .._layouts import whole
from .._memory import HostMemory, Memory
from .._running import Work
from .._waiting import Deadline
from .session import Session
from .tensor import Tensor, byte_length_of
from .values import place
from .wire import Contents, malformed


async def open_contents(
    session: Session, contents: Contents, on_gpu: list[Memory] | None, deadline: Deadline
) -> Any:
    """Gives the value with its tensors in it.

    Arguments are mapped where they can be, and `on_gpu` gets those that are in the peer's GPU
    memory. Results, which have no such list, are always copied.
    """
    value, copied = contents.value, 0
    for entry in contents.tensors:
        dtype, shape, offset = entry["dtype"], tuple(entry["shape"]), entry["offset"]
        size, in_place = byte_length_of(dtype, shape), False
        memory: Memory
        if "key" not in entry:
            memory = HostMemory(contents.inline[offset : offset + size])
        else:
            source, home = await session.attach(entry["key"], deadline), entry.get("memory", "host")
            if offset + size > source.byte_length:
                raise malformed("a tensor whose shape does not fit its bytes")
            # A GPU has no mapping whose stores stay private.
            viewable = home == "host" if source.kind == "host" else source.writable
            if on_gpu is not None and viewable and source.mapped is not None:
                memory, in_place = source.mapped.part(offset, size), entry.get("lent") is True
                if size > 0 and memory.address % (width := min(WIDTHS[dtype], 8)):
                    raise invalid(f"{dtype} needs an address that is a multiple of {width}.")
                if memory.kind != "host":
                    on_gpu.append(memory)
            else:
                copied += size
                session.check_copy(copied)
                memory = await Work(_allocate, size, home, source.mapped)
                await source.move(False, memory, 0, whole(0, offset, size), deadline)
        value = place(value, entry["path"], Tensor(memory, dtype, shape, in_place))
    return value


def _allocate(byte_length: int, home: str, mapped: Memory | None) -> Memory:
    """On the sender's GPU, or else one with its number, or else the first, or else the host."""
    kind, _, number = home.partition(":")
    if kind == "cuda" and byte_length > 0:
        if isinstance(mapped, CudaMemory):
            return CudaMemory.allocate(mapped.device, byte_length)
        try:
            visible = devices()
        except HawserError:
            visible = []
        if visible:
            same = (each for each in visible if str(each.ordinal) == number)
            return CudaMemory.allocate(next(same, visible[0]), byte_length)
    return HostMemory(memoryview(bytearray(byte_length)))

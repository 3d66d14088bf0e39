from __future__ import annotations

from ctypes import c_int
from functools import partial

from .._errors import invalid
from .._janitor import after_collection
from .._memory import Memory
from .device import Device, devices
from .driver import ask, attribute, call

_DEVICE_ORDINAL = 9


class _Allocation:
    """It is freed once nothing refers to this."""


class Reachable:
    """What keeps memory that other GPUs can be given access to."""

    def shift_on(self, device: Device) -> int | None:
        """What to add to an address for that GPU, unless it cannot reach the memory."""
        raise NotImplementedError


def _free(device: Device, address: int) -> None:
    """The driver first waits for kernels that may still use the memory."""
    with device.current():
        call("cuMemFree_v2", address)


class CudaMemory(Memory):
    kind = "cuda"

    def __init__(self, device: Device, address: int, byte_length: int, keep: object) -> None:
        self.device = device
        self.name = f"cuda:{device.ordinal}"
        self.byte_length = byte_length
        self.writable = True
        self._address = address
        self._keep = keep

    @classmethod
    def at(cls, address: int, byte_length: int, keep: object) -> CudaMemory:
        """Another library's memory, which lives as long as `keep`."""
        visible = devices()
        ordinal = attribute(_DEVICE_ORDINAL, address, c_int(-1))
        if ordinal < 0:
            raise invalid(f"No GPU has memory at {address:#x}.")
        return cls(visible[ordinal], address, byte_length, keep)

    @classmethod
    def allocate(cls, device: Device, byte_length: int) -> CudaMemory:
        """With undefined contents. It is freed once nothing refers to it."""
        with device.current():
            address = ask("cuMemAlloc_v2", byte_length)
        allocation = _Allocation()
        after_collection(allocation, partial(_free, device, address))
        return cls(device, address, byte_length, allocation)

    @property
    def address(self) -> int:
        return self._address

    def part(self, offset: int, byte_length: int) -> CudaMemory:
        part = CudaMemory(self.device, self._address + offset, byte_length, self._keep)
        part.writable = self.writable
        return part

    def address_on(self, device: Device) -> int | None:
        """Where a kernel on that GPU finds it, if one can."""
        if device is self.device:
            return self._address
        shift = self._keep.shift_on(device) if isinstance(self._keep, Reachable) else None
        return None if shift is None else self._address + shift

    @property
    def mapped(self) -> bool:
        """Whether it is a peer's."""
        return isinstance(self._keep, Reachable)

    def wait_for_work(self, stream: object) -> None:
        self.device.wait_for_work(stream)

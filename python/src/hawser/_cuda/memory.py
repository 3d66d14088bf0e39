from __future__ import annotations

from typing import Any

from .._arguments import check_integer
from .._memory import Memory, address_of
from .device import Device, devices
from .driver import ask, call

_DEVICE_ORDINAL = 9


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
        ordinal = ask("cuPointerGetAttribute", _DEVICE_ORDINAL, address, code="INVALID_ARGUMENT")
        return cls(visible[ordinal], address, byte_length, keep)

    @property
    def address(self) -> int:
        return self._address

    def part(self, offset: int, byte_length: int) -> CudaMemory:
        part = CudaMemory(self.device, self._address + offset, byte_length, self._keep)
        part.writable = self.writable
        return part

    def on_host(self) -> memoryview:
        copy = memoryview(bytearray(self.byte_length))
        self.device.copy_with_host(address_of(copy), self._address, self.byte_length, True)
        return copy

    def fill(self, source: Memory) -> None:
        if self.byte_length == 0:
            return
        if source.kind == "host":
            self.device.copy_with_host(self._address, source.address, self.byte_length, False)
        else:
            self.device.copy(self._address, source.address, self.byte_length)

    def wait_for_work(self, stream: Any) -> None:
        """A tensor does not know which streams have written it, so by default wait for all."""
        with self.device.current():
            if stream is None:
                call("cuCtxSynchronize")
                return
            # PyTorch's stream, CuPy's, or the driver's handle.
            handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
            call("cuStreamSynchronize", check_integer(handle, "stream", 0, 2**64 - 1))

from __future__ import annotations

from ctypes import addressof, byref, c_int, c_void_p

from .._errors import invalid
from .._memory import Memory, address_of
from .device import Device, devices
from .driver import call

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
        ordinal = c_int(-1)
        attributes, answers = c_int(_DEVICE_ORDINAL), c_void_p(addressof(ordinal))
        call("cuPointerGetAttributes", 1, byref(attributes), byref(answers), address)
        if ordinal.value < 0:
            raise invalid(f"No GPU has memory at {address:#x}.")
        return cls(visible[ordinal.value], address, byte_length, keep)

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
        if isinstance(source, CudaMemory):
            self.device.copy(self._address, source.device, source.address, self.byte_length)
        else:
            self.device.copy_with_host(self._address, source.address, self.byte_length, False)

    def wait_for_work(self, stream: object) -> None:
        self.device.wait_for_work(stream)

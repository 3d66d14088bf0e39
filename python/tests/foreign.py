"""Plays another CUDA library, on the real driver or else the fake one."""

import ctypes
import os
import shutil
import subprocess
import unittest
from ctypes import byref, c_int, c_uint64
from types import SimpleNamespace

from rig import MIB, ROOT, WithNode

FAKE = ROOT / "packages/native/test/fakes/build/cuda"
ON_GPU = "{ memory: 'cuda:0' }"
CHUNK = 2 * MIB

#: Asked of the driver's own tool, so that a fault of ours cannot turn a failure into a skip.
HAS_GPU = bool(shutil.which("nvidia-smi")) and subprocess.getoutput("nvidia-smi -L")[:4] == "GPU "
ENV = {} if HAS_GPU else {"LD_LIBRARY_PATH": str(FAKE)}
AVAILABLE = HAS_GPU or (FAKE / "libcuda.so.1").exists()


class Driver:
    def __init__(self):
        os.environ["FAKE_CUDA_FREE_WAITS"] = "1"
        # Once the fake is loaded, the package finds it by its name.
        self._library = ctypes.CDLL("libcuda.so.1" if HAS_GPU else str(FAKE / "libcuda.so.1"))
        self.call("cuInit", 0)
        self.call("cuCtxPushCurrent_v2", self.ask("cuDevicePrimaryCtxRetain", 0))
        self.stream = self.ask("cuStreamCreate", 1)

    def close(self):
        self.ask("cuCtxPopCurrent_v2")

    def call(self, name, *arguments):
        words = [c_uint64(each) if isinstance(each, int) else each for each in arguments]
        result = getattr(self._library, name)(*words)
        assert result == 0, f"{name} gave {result}"

    def ask(self, name, *arguments):
        answer = c_uint64()
        self.call(name, byref(answer), *arguments)
        return answer.value

    def allocate(self, size):
        return self.ask("cuMemAlloc_v2", size)

    def map_chunks(self, count, shareable=True):
        """As PyTorch's expandable segments are made."""
        base = self.ask("cuMemAddressReserve", count * CHUNK, 0, 0, 0)
        for index in range(count):
            chunk = self.ask("cuMemCreate", CHUNK, (c_int * 8)(1, shareable, 1, 0), 0)
            self.call("cuMemMap", base + index * CHUNK, CHUNK, 0, chunk, 0)
            self.call("cuMemRelease", chunk)
        self.call("cuMemSetAccess", base, count * CHUNK, (c_int * 3)(1, 0, 3), 1)
        return base

    def queue_fill(self, address, value, size):
        self.call("cuMemsetD8Async", address, value, size, self.stream)

    def fill(self, address, value, size):
        self.queue_fill(address, value, size)
        self.call("cuStreamSynchronize", self.stream)

    def read(self, address, size):
        pinned = self.ask("cuMemHostAlloc", size, 3)
        self.call("cuMemcpyAsync", pinned, address, size, self.stream)
        self.call("cuStreamSynchronize", self.stream)
        data = ctypes.string_at(pinned, size)
        self.call("cuMemFreeHost", pinned)
        return data

    def is_mapped(self, address):
        base, size = c_uint64(), c_uint64()
        return not self._library.cuMemGetAddressRange_v2(
            byref(base), byref(size), c_uint64(address)
        )


class Tensor:
    def __init__(self, address, *shape, strides=None):
        self.__cuda_array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": shape,
            "strides": strides,
            "typestr": "|u1",
        }


class TorchBytes:
    """As much of a PyTorch tensor as a transfer uses. It gathers on a stream of its own."""

    device = SimpleNamespace(type="cuda")
    layout = "torch.strided"

    def __init__(self, driver, address, length, scattered):
        self._driver, self._address, self._length = driver, address, length
        self._scattered = scattered

    def is_contiguous(self):
        return not self._scattered

    def contiguous(self):
        driver = self._driver
        copy, stream = driver.allocate(self._length), driver.ask("cuStreamCreate", 1)
        driver.call("cuMemcpyAsync", copy, self._address, self._length, stream)
        return TorchBytes(driver, copy, self._length, False)

    def data_ptr(self):
        return self._address

    def numel(self):
        return self._length

    def element_size(self):
        return 1

    def is_conj(self):
        return False

    def untyped_storage(self):
        return self

    is_neg = is_conj
    resolve_conj = resolve_neg = untyped_storage


@unittest.skipUnless(AVAILABLE, "needs a GPU, or the fakes built")
class WithCuda(WithNode):
    env = ENV

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.cuda = Driver()
        cls.addClassCleanup(cls.cuda.close)


def address_of(array):
    return array.__cuda_array_interface__["data"][0]

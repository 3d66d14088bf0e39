"""Descriptors, and the system calls that some builds of Python leave out, such as conda's."""

from __future__ import annotations

import contextlib
import ctypes
import os
import weakref

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result == -1:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


class Descriptor:
    """An open file that closes with its last reference."""

    def __init__(self, number: int) -> None:
        self.number = number
        weakref.finalize(self, os.close, number).atexit = False  # type: ignore[misc]


class Bell(Descriptor):
    """Readable from when it is rung until it is silenced."""

    def __init__(self) -> None:
        super().__init__(checked(libc.eventfd(0, os.O_CLOEXEC | os.O_NONBLOCK)))

    def ring(self) -> None:
        os.write(self.number, ctypes.c_uint64(1))

    def silence(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.read(self.number, 8)

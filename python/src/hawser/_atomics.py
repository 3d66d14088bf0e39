"""Words that other processes change too. Python has no atomic instructions, and libatomic has."""

from __future__ import annotations

import ctypes
import functools
import threading
from collections.abc import Callable
from typing import Any

from ._copying import fill, on_host
from ._errors import invalid, warn
from ._memory import HostMemory, Memory
from ._packets import COMPARE_SWAP, Atomic
from ._segment import Segment

_IN_ORDER = 5  # __ATOMIC_SEQ_CST
_WORDS: dict[int, Any] = {4: ctypes.c_uint32, 8: ctypes.c_uint64}

#: In the order of their numbers: libatomic's name, and the new word from the old and the value.
_OPERATIONS: list[tuple[str, Callable[[int, int], int]]] = [
    ("fetch_add", lambda word, value: word + value),
    ("exchange", lambda word, value: value),
    ("fetch_and", lambda word, value: word & value),
    ("fetch_or", lambda word, value: word | value),
    ("fetch_xor", lambda word, value: word ^ value),
    ("compare_exchange", lambda word, value: value),
]

_one_at_a_time = threading.Lock()


@functools.cache
def _library() -> ctypes.PyDLL | None:
    try:
        return ctypes.PyDLL("libatomic.so.1")
    except OSError:
        return None


def available() -> bool:
    return _library() is not None


def warn_of_absence(consequence: str) -> None:
    warn(f"libatomic.so.1 does not load, so {consequence}. Install libatomic1.")


@functools.cache
def _function(name: str, width: int) -> Any:
    function, word, order = (
        getattr(_library(), f"__atomic_{name}_{width}"),
        _WORDS[width],
        ctypes.c_int,
    )
    operands = {"load": [], "compare_exchange": [ctypes.c_void_p, word, order]}.get(name, [word])
    function.argtypes = [ctypes.c_void_p, *operands, order]
    function.restype = word
    return function


def word_at(memory: Memory, offset: int, width: int) -> Memory:
    word = memory.part(offset, width)
    if word.address % width:
        raise invalid(f"A word of {width} bytes must be aligned to that.")
    return word


def load(word: Memory) -> bytes:
    width = word.byte_length
    if word.kind != "host":
        return bytes(on_host(word))
    if available():
        return int(_function("load", width)(word.address, _IN_ORDER)).to_bytes(width, "little")
    return int(_WORDS[width].from_address(word.address).value).to_bytes(width, "little")


def apply(memory: Memory, atomic: Atomic) -> bytes:
    """Gives the word as it was."""
    width = len(atomic.value)
    word, (name, change) = word_at(memory, atomic.offset, width), _OPERATIONS[atomic.operation]
    value = int.from_bytes(atomic.value, "little")
    if isinstance(word, HostMemory) and available():
        if atomic.operation != COMPARE_SWAP:
            before: int = _function(name, width)(word.address, value, _IN_ORDER)
            return before.to_bytes(width, "little")
        seen = _WORDS[width].from_buffer_copy(atomic.expected)
        _function(name, width)(word.address, ctypes.byref(seen), value, _IN_ORDER, _IN_ORDER)
        return bytes(seen)
    if isinstance(word, HostMemory) and Segment.around(word):
        warn_of_absence("atomics that are served here can lose those of peers that map the region")
    # Atomic only among requests.
    with _one_at_a_time:
        old = load(word)
        if atomic.operation != COMPARE_SWAP or old == atomic.expected:
            new = change(int.from_bytes(old, "little"), value) % (1 << 8 * width)
            if (changed := new.to_bytes(width, "little")) != old:
                fill(word, HostMemory(memoryview(changed)))
        return old

"""Checks of what callers pass."""

from __future__ import annotations

import operator
from typing import Any, Literal

from ._errors import error, invalid

Access = Literal["read", "read-write"]


def check_integer(value: Any, name: str, lowest: int = 0, highest: int = 2**53 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or not lowest <= number <= highest:
        raise invalid(f"{name} must be an integer from {lowest} to {highest}, not {value!r:.40}.")
    return number


def check_tag(tag: object) -> int:
    return check_integer(tag, "tag", 0, 2**32 - 1)


def check_range(offset: object, byte_length: int, size: int) -> int:
    start = check_integer(offset, "offset")
    if start + byte_length > size:
        message = f"{byte_length} bytes at offset {start} reach past the region, which has {size}."
        raise error("OUT_OF_RANGE", message)
    return start


def check_access(access: object) -> None:
    if access not in ("read", "read-write"):
        raise invalid(f"access must be 'read' or 'read-write', not {access!r:.40}.")


def check_name(name: object) -> str:
    """Its length is counted as JavaScript does."""
    if isinstance(name, str) and 0 < len(name.encode("utf-16-le", "surrogatepass")) <= 2048:
        return name
    raise invalid(f"A name must be a str of 1 to 1024 characters, not {name!r:.40}.")


def check_width(bits: object) -> int:
    """Gives a word's length in bytes."""
    if type(bits) is not int or bits not in (32, 64):
        raise invalid(f"bits must be 32 or 64, not {bits!r:.40}.")
    return bits // 8


def check_word(word: object, bits: int) -> int:
    """Signed or not."""
    return check_integer(word, "A word", -(1 << bits - 1), (1 << bits) - 1)

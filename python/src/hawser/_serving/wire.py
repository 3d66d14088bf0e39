"""The messages of calls, and the limits on them. docs/protocol.md gives their meaning."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from typing import Any

from .._array import WIDTHS
from .._errors import HawserError, error
from .tensor import byte_length_of

DEFAULT_TAG = 0x43414C4C
MAX_MESSAGE_BYTES = 1 << 20
MAX_DEPTH = 64
MAX_TENSORS = 1024
MAX_DIMENSIONS = 32
MAX_IN_FLIGHT = 1024
MAX_QUEUED_BYTES = 64 << 20

CALL, RESULT, FAILURE, CANCEL, RELEASE = range(1, 6)

_VERSION = 1
_HEAD = struct.Struct("<BBxxII")
_MAX_TEXT_LENGTH = 4096
#: What can go wrong with one call. Any other code would seem to be about the caller's own peer.
_CODES = {
    f"HAWSER_{name}"
    for name in [
        "UNSUPPORTED",
        "NO_RESOURCE",
        "OUT_OF_RANGE",
        "STALE_KEY",
        "PROTOCOL",
        "INVALID_ARGUMENT",
    ]
}

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode


def malformed(what: str) -> HawserError:
    return error("PROTOCOL", f"The peer sent {what}. Both sides must use the tag for calls alone.")


def too_long() -> HawserError:
    message = f"A call's JSON is limited to {MAX_MESSAGE_BYTES} bytes."
    return error("OUT_OF_RANGE", f"{message} Pass bulk data as tensors.")


def padded(byte_length: int) -> int:
    return (byte_length + 15) & ~15


def encode(kind: int, id: int, body: object = None, inline: Sequence[memoryview] = ()) -> bytes:
    """Each of `inline` starts at a multiple of 16."""
    text = b"" if body is None else _to_json(body).encode()
    parts: list[bytes | memoryview] = [_HEAD.pack(_VERSION, kind, id, len(text)), text]
    length = _HEAD.size + len(text)
    for each in inline:
        parts += bytes(-length % 16), each
        length = padded(length) + len(each)
    if length > MAX_MESSAGE_BYTES:
        raise too_long()
    return b"".join(parts)


def decode_head(message: memoryview) -> tuple[int, int]:
    """Gives the kind and the id."""
    if len(message) >= _HEAD.size:
        version, kind, id, _ = _HEAD.unpack_from(message)
        if version == _VERSION and CALL <= kind <= RELEASE:
            return kind, id
    raise malformed("a message that is no call, or is from a later version")


def _decode_body(message: memoryview) -> tuple[dict[str, Any], int]:
    end = _HEAD.size + _HEAD.unpack_from(message)[3]
    if len(message) > MAX_MESSAGE_BYTES:
        raise malformed("a message that is too long")
    try:
        body = _from_json(str(message[_HEAD.size : end], "utf-8"))
    except (ValueError, RecursionError):
        body = None
    if end > len(message) or type(body) is not dict:
        raise malformed("a call whose JSON is malformed")
    return body, end


class Contents:
    """A call or a result. It shares no memory with its message."""

    __slots__ = ("inline", "name", "tensors", "value")

    def __init__(self, message: memoryview) -> None:
        body, end = _decode_body(message)
        self.name = body.get("name")
        self.value = body.get("value")
        self.tensors: list[dict[str, Any]] = body.get("tensors", [])
        self.inline = memoryview(bytearray(message[padded(end) :]))
        _check_depth(self.value, 0)
        if type(self.tensors) is not list or len(self.tensors) > MAX_TENSORS:
            raise malformed("too many tensors")
        for entry in self.tensors:
            _check_entry(entry, len(self.inline))

    @property
    def has_keys(self) -> bool:
        return any("key" in entry for entry in self.tensors)


def _check_depth(value: object, depth: int) -> None:
    if type(value) is dict:
        value = value.values()
    elif type(value) is not list:
        return
    if depth == MAX_DEPTH and value:
        raise malformed("a value that is nested too deeply")
    for each in value:
        if type(each) is dict or type(each) is list:
            _check_depth(each, depth + 1)


def _check_entry(entry: object, inline_bytes: int) -> None:
    if type(entry) is not dict:
        raise malformed("a malformed tensor")
    dtype, shape, offset = entry.get("dtype"), entry.get("shape"), entry.get("offset")
    if not (
        type(dtype) is str
        and dtype in WIDTHS
        and type(shape) is list
        and len(shape) <= MAX_DIMENSIONS
        and type(offset) is int
        and offset >= 0
        and type(entry.get("path")) is list
        and type(entry.get("key", "")) is type(entry.get("memory", "")) is str
    ):
        raise malformed("a malformed tensor")
    for extent in shape:
        if type(extent) is not int or not 0 <= extent < 2**53:
            raise malformed("a malformed tensor")
    end = offset + byte_length_of(dtype, shape)
    if end >= 2**53 if "key" in entry else end > inline_bytes or offset % 16:
        raise malformed("a tensor whose shape does not fit its bytes")


def encode_failure(id: int, cause: BaseException, from_handler: bool = False) -> bytes:
    """A handler's exception is HAWSER_REMOTE even if it is a HawserError of some other peer."""
    code = cause.code if isinstance(cause, HawserError) and not from_handler else "HAWSER_REMOTE"
    name, message = type(cause).__name__, str(cause)[:_MAX_TEXT_LENGTH]
    return encode(FAILURE, id, {"code": code, "name": name, "message": message})


def decode_failure(method: str, message: memoryview) -> HawserError:
    body, _ = _decode_body(message)
    code, name, text = (str(body.get(each)) for each in ("code", "name", "message"))
    if code in _CODES:
        return error(code, f"The peer refused {method!r:.80}: {text}")
    return error("REMOTE", f"{method!r:.80} failed in the peer: {name}: {text}")

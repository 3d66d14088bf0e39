from __future__ import annotations

import json
from typing import Any

from ._errors import HawserError, error, violation


class Fields:
    """A JSON object from a peer, whose fields are checked as they are read."""

    def __init__(self, value: object) -> None:
        if not isinstance(value, dict):
            raise violation("a malformed control message")
        self.raw: dict[str, Any] = value

    @classmethod
    def parse(cls, payload: bytes) -> Fields:
        try:
            return cls(json.loads(payload))
        except (ValueError, RecursionError):
            raise violation("a malformed control message") from None

    def __contains__(self, name: str) -> bool:
        return name in self.raw

    def size(self, name: str, lowest: int = 0) -> int:
        value = self.raw.get(name)
        if type(value) is int and lowest <= value < 2**53:
            return value
        raise violation(f"a bad {name}")

    def text(self, name: str) -> str:
        value = self.raw.get(name)
        if isinstance(value, str):
            return value
        raise violation(f"a bad {name}")

    def hexadecimal(self, name: str, byte_length: int) -> bytes:
        try:
            value = bytes.fromhex(self.text(name))
        except ValueError:
            value = b""
        if len(value) == byte_length:
            return value
        raise violation(f"a bad {name}")

    def fields(self, name: str) -> Fields:
        return Fields(self.raw.get(name))

    def error(self, name: str) -> HawserError:
        fields = self.fields(name)
        return error(fields.text("code"), fields.text("message"))


def error_fields(failure: HawserError) -> dict[str, str]:
    return {"code": failure.code, "message": str(failure)}


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()

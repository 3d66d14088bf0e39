"""Addresses and keys as text: hawser-<sort>.<version>.<body in base64url>.<checksum>"""

from __future__ import annotations

import base64
import hashlib
import os
from typing import NamedTuple

from ._errors import HawserError, invalid
from ._fields import Fields, to_json

ID_BYTES = 16
_VERSION = "1"
_ORIGINS = {"key": "region.export()", "address": "context.address or listener.address"}


class Address(NamedTuple):
    secret: bytes
    incarnation: str | None = None
    path: str | None = None
    hosts: tuple[tuple[str, int], ...] = ()


class Key(NamedTuple):
    """Both in hexadecimal."""

    incarnation: str
    secret: str


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _mangled(sort: str) -> HawserError:
    return invalid(f"This {sort} has been cut short or changed. Pass it on exactly as it was made.")


# The text holds a secret, so no error repeats it.
def _decode(sort: str, given: object) -> bytes:
    if isinstance(given, bytes | bytearray | memoryview):
        given = bytes(given).decode(errors="replace")
    parts = given.strip().lstrip("\ufeff").split(".") if isinstance(given, str) else [""]
    if parts[0] != f"hawser-{sort}":
        raise invalid(f"Expected a Hawser {sort}: the string from {_ORIGINS[sort]}.")
    if len(parts) != 4 or parts[3] != _checksum(".".join(parts[:3])):
        raise _mangled(sort)
    if parts[1] != _VERSION:
        raise invalid(
            f"This {sort} has format {parts[1]}, and this Hawser reads {_VERSION}. Upgrade it."
        )
    try:
        return base64.urlsafe_b64decode(parts[2] + "==")
    except ValueError:
        raise _mangled(sort) from None


def _encode(sort: str, body: bytes) -> str:
    text = f"hawser-{sort}.{_VERSION}.{base64.urlsafe_b64encode(body).decode().rstrip('=')}"
    return f"{text}.{_checksum(text)}"


def encode_address(address: Address) -> str:
    fields = {**address._asdict(), "secret": address.secret.hex()}
    return _encode("address", to_json({k: v for k, v in fields.items() if v is not None}))


def encode_key(key: Key) -> str:
    return _encode("key", bytes.fromhex(key.incarnation + key.secret))


def decode_key(text: object) -> Key:
    body = _decode("key", text)
    if len(body) != 2 * ID_BYTES:
        raise _mangled("key")
    return Key(body[:ID_BYTES].hex(), body[ID_BYTES:].hex())


def _host(entry: object) -> tuple[str, int]:
    match entry:
        case [str(host), int(port)] if is_host(host) and type(port) is int and 0 < port < 65536:
            return host, port
    raise ValueError


def is_host(name: str) -> bool:
    return name != "" and name.isprintable()


def is_path(text: str) -> bool:
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def decode_address(text: object) -> Address:
    body = _decode("address", text)
    try:
        fields = Fields.parse(body)
        path = fields.text("path") if "path" in fields else None
        if path is not None and not (path.startswith("/") and is_path(path)):
            raise ValueError
        return Address(
            bytes.fromhex(fields.text("secret")),
            fields.hexadecimal("incarnation", ID_BYTES).hex() if "incarnation" in fields else None,
            path,
            tuple(map(_host, fields.raw["hosts"])),
        )
    except (HawserError, KeyError, TypeError, ValueError):
        raise _mangled("address") from None


def local_path(incarnation: str) -> str:
    return f"\0hawser-{incarnation}".ljust(108, ".")

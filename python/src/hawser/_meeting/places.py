"""Where `connect` and `listen` are told to go."""

from __future__ import annotations

import contextlib
import os

from .._arguments import check_integer
from .._capabilities import Address, decode_address, is_host, is_path
from .._errors import invalid

_MAX_PATH_BYTES = 4095
_MAX_HOST_LENGTH = 255

#: A path, or a host and a port.
Place = str | tuple[str | None, int]


def check_secret(secret: object) -> bytes | None:
    if secret is None:
        return None
    if isinstance(secret, str | bytes | bytearray) and 1 <= len(secret) <= 1024:
        with contextlib.suppress(UnicodeError):
            return secret.encode() if isinstance(secret, str) else bytes(secret)
    raise invalid("A secret must be a well-formed str or bytes, of 1 to 1024 characters or bytes.")


def _check_path(path: object) -> str:
    text = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""
    if not text or not is_path(text):
        raise invalid("path must name a socket file.")
    absolute = os.path.abspath(text)
    if len(os.fsencode(absolute)) > _MAX_PATH_BYTES:
        message = f"A socket's path is limited to {_MAX_PATH_BYTES} bytes"
        raise invalid(f"{message}. Choose a shorter one.")
    return absolute


def _check_host(host: object) -> str | None:
    if host is None:
        return None
    if not (isinstance(host, str) and is_host(host) and len(host) <= _MAX_HOST_LENGTH):
        raise invalid("host must be a name or an IP address.")
    return host[1:-1] if len(host) > 2 and host[0] + host[-1] == "[]" else host


def to_place(path: object, host: object, port: object) -> Place:
    if (path is None) == (port is None) or (path is not None and host is not None):
        raise invalid("listen takes one of: path=, or port= with an optional host=.")
    if path is not None:
        return _check_path(path)
    return _check_host(host), check_integer(port, "port", 0, 65535)


def to_address(address: object, path: object, host: object, port: object, given: object) -> Address:
    secret = check_secret(given)
    if sum(each is not None for each in (address, path, port)) != 1 or (host and port is None):
        raise invalid("connect takes one of: an address, path=, or port= with an optional host=.")
    # No address has a slash.
    if isinstance(address, os.PathLike) or (isinstance(address, str) and "/" in address):
        path = address
    if path is not None:
        return Address(secret or b"", path=_check_path(path))
    if port is not None:
        place = (_check_host(host) or "localhost", check_integer(port, "port", 1, 65535))
        return Address(secret or b"", hosts=(place,))
    decoded = decode_address(address)
    return decoded._replace(secret=secret or decoded.secret)

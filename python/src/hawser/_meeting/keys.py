"""A context's TLS keys: those that it was given, or else those of Node's variables."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Sequence

from .._errors import HawserError, error, invalid, warn

_MAX_FILE_BYTES = 4096
_UNEXPANDED = re.compile(
    r"^(\$[a-z_]\w*|%\w+%|<[\w -]+>)$|\$[{(]|\{\{|^(export )?HAWSER_\w+=", re.I
)


def can_encrypt() -> bool:
    # It takes a while to load, so only when somebody asks.
    try:
        from .tls import SUPPORTED
    except ImportError:
        return False
    return SUPPORTED


def no_tls(why: str) -> HawserError:
    version = ".".join(map(str, sys.version_info[:2]))
    lack = f"this Python ({version}) has no pre-shared keys in its ssl module"
    return error("UNSUPPORTED", f"{why}, and {lack}. Use Python 3.13 or later, or meet at a path.")


def _read_file(path: str) -> list[str]:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
            data = file.read(_MAX_FILE_BYTES + 1) if regular else b""
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        lines = [line.strip() for line in re.split("[\r\n]", text)]
        keys = [re.sub(r"""^(["'])(.*)\1$""", r"\2", each) for each in lines if each[:1] != "#"]
        keys = list(filter(None, keys))
        sound = all(key.isprintable() and not _UNEXPANDED.search(key) for key in keys)
        if sound and 1 <= len(keys) <= 2 and len(data) <= _MAX_FILE_BYTES:
            return keys
        fault = "does not hold one key or two, a line each"
    except (OSError, UnicodeError) as cause:
        fault = f"cannot be read ({getattr(cause, 'strerror', 'it is not text')})"
    raise error("CONFIG", f"HAWSER_TCP_TLS_KEY_FILE names {path}, which {fault}.")


def _is_key(key: object) -> bool:
    return isinstance(key, str) and key != "" and not re.search("[\ud800-\udfff]", key)


class Keys:
    """They matter only at a port, so nothing in the environment can fail a local program."""

    def __init__(self, given: str | Sequence[str] | None) -> None:
        keys = [given] if isinstance(given, str) else given
        if keys is not None and not (
            isinstance(keys, list | tuple) and 1 <= len(keys) <= 2 and all(map(_is_key, keys))
        ):
            raise invalid("tls_key must be a str that is not empty, or two while keys are changed.")
        self._given = keys and list(keys)
        self._from_file: list[str] = []

    def now(self) -> list[str]:
        """With the one to try first at the front. There are none if TLS is off."""
        keys = self._given or self._of_environment()
        if keys and not can_encrypt():
            raise no_tls("A TLS key is set")
        return keys

    def _of_environment(self) -> list[str]:
        key, second, path, required = (
            os.environ.get(f"HAWSER_TCP_{name}", "")
            for name in ("TLS_KEY", "TLS_SECOND_KEY", "TLS_KEY_FILE", "REQUIRE_TLS")
        )
        keys = list(filter(_is_key, (key, second)))
        if keys and path:
            raise error("CONFIG", "HAWSER_TCP_TLS_KEY_FILE is set, and so is a key. Keep one way.")
        if path:
            return self._follow(path)
        if not keys and required.strip().lower() not in ("", "0", "false", "no", "n", "off"):
            raise error("CONFIG", "HAWSER_TCP_REQUIRE_TLS is on, and there is no key. Give one.")
        return keys

    def _follow(self, path: str) -> list[str]:
        """A file that turns bad, as while it is being replaced, leaves the keys as they were."""
        try:
            self._from_file = _read_file(path)
        except HawserError as failure:
            if not self._from_file:
                raise
            warn(f"{failure} The keys that it last held stay in use.")
        return self._from_file

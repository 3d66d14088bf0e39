"""TLS 1.3 under a pre-shared key, as a filter on a link's bytes. See docs/protocol.md."""

from __future__ import annotations

import contextlib
import hmac
import ssl
from collections.abc import Sequence
from typing import Any

from .._errors import error

SUPPORTED: bool = getattr(ssl, "HAS_PSK", False)
_RECORD_BYTES = 16 << 10


def _derive(key: str) -> bytes:
    return hmac.digest(key.encode(), b"hawser tcp tls", "sha256")


def _identity(key: str) -> str:
    return f"hawser {hmac.digest(key.encode(), b'hawser tcp name', 'sha256').hex()[:16]}"


def _context(keys: Sequence[str], listening: bool) -> ssl.SSLContext:
    context: Any = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if listening else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    if listening:
        # A caller that names none of them is held to the first.
        named = {_identity(key): key for key in keys}
        context.set_psk_server_callback(lambda identity: _derive(named.get(identity, keys[0])))
        context.num_tickets = 0
    else:
        # A server may offer a certificate instead of knowing the key. That must then be verified,
        # and no authority is trusted.
        context.check_hostname = False
        context.set_psk_client_callback(lambda _: (_identity(keys[0]), _derive(keys[0])))
    made: ssl.SSLContext = context
    return made


class Cipher:
    def __init__(self, keys: Sequence[str], listening: bool) -> None:
        """A dialler uses the first key."""
        self.established = False
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = _context(keys, listening).wrap_bio(
            self._incoming, self._outgoing, listening
        )

    def output(self) -> bytes:
        """What must be sent."""
        return self._outgoing.read()

    def seal(self, plain: bytes) -> bytes:
        # A session that has broken takes no more. The reader has ended the connection, or will.
        with contextlib.suppress(ssl.SSLError):
            self._session.write(plain)
        return self.output()

    def open(self, sealed: bytes | memoryview) -> bytes:
        """Gives all that can be read so far. A stream that is cut short lacks its goodbye."""
        self._incoming.write(sealed)
        records = []
        try:
            with contextlib.suppress(ssl.SSLWantReadError, ssl.SSLZeroReturnError):
                if not self.established:
                    self._session.do_handshake()
                    self.established = True
                while record := self._session.read(_RECORD_BYTES):
                    records.append(record)
        except ssl.SSLError as cause:
            if self.established:
                raise error("PEER_LOST", f"The peer's TLS broke off: {cause.reason}.") from cause
            message = f"The TLS handshake failed ({cause.reason}). Give both sides the same key."
            raise error("ACCESS_DENIED", message) from cause
        return b"".join(records)

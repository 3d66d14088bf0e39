from __future__ import annotations

import secrets
from collections.abc import Iterable
from functools import partial

from ._arguments import Access, check_access
from ._capabilities import ID_BYTES, Key, decode_key, encode_key
from ._connection import Connection
from ._errors import invalid
from ._grants import Export, Names
from ._memory import Memory
from ._waiting import Deadline
from ._watches import Watches


class Exports:
    """The keys that a context has issued, and the connections that may use them."""

    def __init__(self) -> None:
        self.incarnation = secrets.token_hex(ID_BYTES)
        #: A revoked key stays until it has drained, so that revoking it again waits too.
        self.by_secret: dict[str, Export] = {}
        self.names = Names()
        self.connections: list[Connection] = []
        self.watches = Watches()

    def issue(self, memory: Memory, access: Access) -> str:
        """The caller has waited for the work that is queued on it."""
        check_access(access)
        if access == "read-write" and not memory.writable:
            raise invalid("That memory is read-only. Export it with access='read'.")
        secret = secrets.token_hex(ID_BYTES)
        self.by_secret[secret] = Export(memory, access)
        return encode_key(Key(self.incarnation, secret))

    def publish(self, name: str, key: str) -> None:
        self.names.add(name, self.by_secret[decode_key(key).secret])
        for connection in self.connections[:]:
            with connection.monitor:
                if connection.grants.watches_names:
                    connection.calls.notify("published", {"name": name})

    def secret_of(self, key: object, issued: set[str] | None = None) -> str:
        """`issued` limits it to the keys of one region."""
        incarnation, secret = decode_key(key)
        foreign = issued is not None and secret in self.by_secret and secret not in issued
        if incarnation != self.incarnation or foreign:
            raise invalid("This key was not exported here.")
        return secret

    def retire(self, secrets: Iterable[str]) -> None:
        """Tells the importers, and does not wait for them."""
        for export in filter(None, map(self.by_secret.get, secrets)):
            export.revoked = True
            self.names.remove(export)
            for connection in self.connections[:]:
                with connection.monitor:
                    connection.grants.revoke(export)

    async def revoke(self, secrets: list[str], deadline: Deadline) -> None:
        self.retire(secrets)
        for secret in secrets:
            if export := self.by_secret.get(secret):
                for connection in self.connections[:]:
                    await connection.wait_until(partial(connection.grants.quiet, export), deadline)
                self.by_secret.pop(secret, None)

    def forget(self, secrets: list[str]) -> None:
        """Revokes without waiting. Each grant holds its memory until its importer lets go."""
        self.retire(secrets)
        for secret in secrets:
            self.by_secret.pop(secret, None)

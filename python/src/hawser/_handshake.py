"""The dialler's steps: proof of the secret, then the terms of the connection."""

from __future__ import annotations

import hmac
import secrets
import uuid
from typing import NamedTuple

from ._capabilities import ID_BYTES, Address
from ._errors import error
from ._link import Link
from ._packets import MESSAGE_OVERHEAD
from ._waiting import Deadline

WIRE_VERSION = 1
#: Extensions of the wire version. One is used only if both sides name it.
FEATURES = ["files", "names", "withdraw"]
#: The most that is held for one peer of messages that nobody has received.
WINDOW_BYTES = 8 << 20
#: By kind of memory, the transport that maps it.
TRANSPORTS = {"host": "shm", "cuda": "cuda-ipc"}


class Terms(NamedTuple):
    peer_window: int
    #: By transport, why it does not reach the peer.
    unusable: dict[str, str]


def sign(secret: bytes, role: str, transcript: str) -> str:
    return hmac.new(secret, f"hawser {role} {transcript}".encode(), "sha256").hexdigest()


def prove(link: Link, own: str, address: Address, deadline: Deadline) -> str:
    """Gives the peer's incarnation."""
    nonce = secrets.token_hex(ID_BYTES)
    link.step({"hawser": WIRE_VERSION, "incarnation": own, "nonce": nonce, "features": FEATURES})
    hello = link.next_step(deadline)
    version = hello.size("hawser")
    if version != WIRE_VERSION:
        message = f"The peer speaks wire version {version}, and this Hawser {WIRE_VERSION}."
        raise error("PROTOCOL", f"{message} Upgrade the older one.")
    incarnation = hello.hexadecimal("incarnation", ID_BYTES).hex()
    if address.incarnation not in (None, incarnation):
        raise error("UNREACHABLE", "another context listens there now")
    transcript = f"{own} {nonce} {incarnation} {hello.hexadecimal('nonce', ID_BYTES).hex()}"
    if not link.local:
        transcript += " remote"
    link.step({"proof": sign(address.secret, "dialler", transcript)})
    answer = link.next_step(deadline)
    proof = answer.hexadecimal("proof", 32).hex() if "proof" in answer else ""
    if not hmac.compare_digest(proof, sign(address.secret, "listener", transcript)):
        raise error(
            "ACCESS_DENIED",
            "The two sides do not have the same secret. "
            "Pass the one given to listen, or connect to listener.address.",
        )
    link.parser.trusted = True
    theirs = hello.raw.get("features")
    link.features = {each for each in FEATURES if isinstance(theirs, list) and each in theirs}
    return incarnation


def negotiate(link: Link, own: str, theirs: str, name: str | None, deadline: Deadline) -> Terms:
    link.step({} if name is None else {"name": name})
    # We never listen, so there is no connection in the other direction to join.
    if own < theirs:
        link.step({"meeting": str(uuid.uuid4())})
    else:
        link.next_step(deadline).text("meeting")

    offered = list(TRANSPORTS.values()) if link.local else []
    offers = {each: {"first": 0, "count": 0} for each in offered}
    link.step({"window": WINDOW_BYTES, "board": False, "linkOnly": True, "offers": offers})
    peer_window = link.next_step(deadline).size("window", 2 * MESSAGE_OVERHEAD)
    link.step({"results": {each: {} for each in offered}})
    results = link.next_step(deadline).fields("results")

    unusable = {}
    for each in TRANSPORTS.values():
        if not link.local:
            unusable[each] = "The peer is not reached over a Unix socket."
        elif each not in results:
            unusable[each] = f"The peer does not have the transport {each}."
        elif "failure" in results.fields(each):
            unusable[each] = f"At the peer: {results.fields(each).error('failure')}"
    return Terms(peer_window, unusable)

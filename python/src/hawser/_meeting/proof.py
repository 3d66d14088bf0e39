"""Each side proves the secret with an HMAC over both sides' nonces, so nothing can be replayed."""

from __future__ import annotations

import hmac
import secrets
from collections.abc import Callable, Iterable

from .._capabilities import ID_BYTES, Address
from .._errors import HawserError, error
from .._fields import Fields
from .._link import Link
from .._waiting import Deadline

WIRE_VERSION = 1
#: Extensions of the wire version. One is used only if both sides name it.
FEATURES = ["files", "names", "reply-area", "withdraw"]


def _sign(secret: bytes, role: str, transcript: str) -> str:
    return hmac.new(secret, f"hawser {role} {transcript}".encode(), "sha256").hexdigest()


def _proves(step: Fields, secret: bytes, role: str, transcript: str) -> bool:
    proof = step.hexadecimal("proof", 32).hex() if "proof" in step else ""
    return hmac.compare_digest(proof, _sign(secret, role, transcript))


def _greet(link: Link, own: str) -> str:
    nonce = secrets.token_hex(ID_BYTES)
    link.step({"hawser": WIRE_VERSION, "incarnation": own, "nonce": nonce, "features": FEATURES})
    return f"{own} {nonce}"


def _read_greeting(link: Link, hello: Fields) -> tuple[str, str]:
    """Gives its incarnation, and its part of the transcript."""
    version = hello.size("hawser")
    if version != WIRE_VERSION:
        message = f"The peer speaks wire version {version}, and this Hawser {WIRE_VERSION}."
        raise error("PROTOCOL", f"{message} Upgrade the older one.")
    theirs = hello.raw.get("features")
    link.features = {each for each in FEATURES if isinstance(theirs, list) and each in theirs}
    incarnation = hello.hexadecimal("incarnation", ID_BYTES).hex()
    return incarnation, f"{incarnation} {hello.hexadecimal('nonce', ID_BYTES).hex()}"


def _transcript(link: Link, dialler: str, listener: str) -> str:
    """A proof that was made on a Unix socket must be worthless at a port."""
    return f"{dialler} {listener}{'' if link.local else ' remote'}"


def _denied() -> HawserError:
    return error(
        "ACCESS_DENIED",
        "The two sides do not have the same secret. "
        "Pass the one given to listen, or connect to listener.address.",
    )


async def prove_as_dialler(link: Link, own: str, address: Address, deadline: Deadline) -> str:
    """Gives the peer's incarnation."""
    ours = _greet(link, own)
    incarnation, theirs = _read_greeting(link, await link.next_step(deadline))
    if address.incarnation not in (None, incarnation):
        raise error("UNREACHABLE", "another context listens there now")
    transcript = _transcript(link, ours, theirs)
    link.step({"proof": _sign(address.secret, "dialler", transcript)})
    if not _proves(await link.next_step(deadline), address.secret, "listener", transcript):
        raise _denied()
    link.parser.trusted = True
    return incarnation


async def prove_as_listener(
    link: Link, own: str, accepted: Callable[[], Iterable[bytes]], deadline: Deadline
) -> str:
    """Gives the peer's incarnation. `accepted` gives the secrets that let it in."""
    hello = await link.next_step(deadline)
    # Answered whatever its version, so that the dialler can name ours.
    ours = _greet(link, own)
    incarnation, theirs = _read_greeting(link, hello)
    transcript = _transcript(link, theirs, ours)
    step = await link.next_step(deadline)
    for secret in accepted():
        if _proves(step, secret, "dialler", transcript):
            link.parser.trusted = True
            link.step({"proof": _sign(secret, "listener", transcript)})
            return incarnation
    link.step({})
    raise _denied()

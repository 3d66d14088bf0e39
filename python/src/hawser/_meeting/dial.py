from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import partial

from .._capabilities import Address, local_path
from .._errors import HawserError, error, from_system
from .._link import Link
from .._running import Operation, sleep
from .._waiting import Deadline
from .keys import Keys
from .proof import prove_as_dialler
from .sockets import closing_on_failure, to_path, to_port

_LONGEST_RETRY = 0.25

_NO_KEY: list[str | None] = [None]

_Way = Callable[[Deadline], Operation[Link]]


async def _with_either_key(
    host: str, port: int, keys: Keys, last: bool, deadline: Deadline
) -> Link:
    *earlier, final = [*keys.now()] or _NO_KEY
    for key in earlier:
        try:
            return await to_port(host, port, key, last, deadline)
        except HawserError as failure:
            if failure.code != "HAWSER_ACCESS_DENIED":
                raise
    return await to_port(host, port, final, last, deadline)


async def _meet(way: _Way, own: str, address: Address, deadline: Deadline) -> tuple[Link, str]:
    try:
        link = await way(deadline)
    except HawserError:
        raise
    except OSError as cause:
        raise from_system(cause, "UNREACHABLE", "connect") from cause
    except UnicodeError as cause:
        raise error("UNREACHABLE", "The host's name is malformed.") from cause
    with closing_on_failure(link):
        return link, await prove_as_dialler(link, own, address, deadline)


async def _dial_once(
    own: str, address: Address, keys: Keys, deadline: Deadline
) -> tuple[Link, str]:
    path = address.path or (address.incarnation and local_path(address.incarnation))
    ways: list[_Way] = [partial(to_path, path)] if path else []
    ways += [partial(_with_either_key, *at, keys, at == address.hosts[-1]) for at in address.hosts]
    failures = []
    for way in ways:
        try:
            link, theirs = await _meet(way, own, address, deadline)
        except HawserError as failure:
            failures.append(failure)
            continue
        if not link.local:
            # It may be next door after all, where a Unix socket can pass descriptors.
            with closing_on_failure(link), contextlib.suppress(HawserError):
                next_door = partial(to_path, local_path(theirs))
                nearer = await _meet(next_door, own, address._replace(incarnation=theirs), deadline)
                link.close()
                return nearer
        return link, theirs

    # Of several failures, a refusal says the most: somebody was there.
    for each in failures:
        if not isinstance(each, ConnectionError):
            raise each
    deadline.check()
    reasons = "; ".join(dict.fromkeys(str(each).rstrip(".") for each in failures))
    raise error(
        "UNREACHABLE",
        f"No context answers there ({reasons}). It may have closed, or not have started: see "
        "connect's wait option. One on another host, or in another network namespace, must call "
        "listen.",
    )


async def dial(
    own: str,
    address: Address,
    keys: Keys,
    wait: bool,
    deadline: Deadline,
    check: Callable[[], None],
) -> tuple[Link, str]:
    """Gives a link on which both sides have proved the secret, and the peer's incarnation.

    `check` raises if there is no point in trying again.
    """
    pause = 0.005
    while True:
        check()
        try:
            return await _dial_once(own, address, keys, deadline)
        except ConnectionError:
            if not wait:
                raise
        await sleep(min(pause, deadline.left))
        pause = min(2 * pause, _LONGEST_RETRY)

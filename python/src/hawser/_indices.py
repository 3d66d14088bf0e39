"""Checks a caller's pages and ranges, and makes a layout of them."""

from __future__ import annotations

import operator
import sys
from array import array
from typing import Any

from ._arguments import check_integer
from ._errors import HawserError, error, invalid
from ._layouts import Pages, Ranges, of_pieces

#: Below this, numpy's calls cost more than they save.
_MIN_FOR_NUMPY = 128


def _not_integers(name: str) -> HawserError:
    return invalid(f"{name} must be a list, or an array or tensor of one dimension, of integers.")


def _integers(given: Any, name: str) -> list[int]:
    try:
        values = given.tolist() if hasattr(given, "tolist") else given
        ordered = not isinstance(values, str | bytes | set | frozenset | dict)
        numbers = list(values) if ordered else None
        kinds = set(map(type, numbers))  # type: ignore[arg-type]
        if numbers is not None and bool not in kinds:
            return numbers if kinds <= {int} else list(map(operator.index, numbers))
    except TypeError:
        pass
    raise _not_integers(name)


def _with_numpy(given: Any, limit: int) -> array[int] | None:
    """A loop in Python would take longer than a GPU does to move the pages.

    So numpy checks them, if the program has loaded it. Whatever is wrong is left to the loop.
    """
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return None
    if type(given) is not numpy.ndarray:
        if hasattr(given, "untyped_storage") and not given.is_floating_point():
            given = given.cpu().numpy()
        elif isinstance(given, (array, memoryview)):
            given = numpy.asarray(given)
        else:
            return None
    dtype = given.dtype
    if (
        given.ndim != 1
        or len(given) < _MIN_FOR_NUMPY
        or dtype.kind not in "iu"
        or not dtype.isnative
    ):
        return None
    # Taken as unsigned, a negative number is past any limit.
    limit = min(limit, 2**31)
    if dtype.itemsize > 4 and (wide := given.view("Q")).item(wide.argmax()) >= limit:
        return None
    pages = array("I", given.astype("I", copy=False).tobytes())
    # The copy is checked, since it is what is used.
    return pages if pages[numpy.frombuffer(pages, "I").argmax()] < limit else None


def _check_pages(given: Any, name: str, page_bytes: int, size: int) -> array[int]:
    limit = min(size // page_bytes, 2**32)
    if (checked := _with_numpy(given, limit)) is not None:
        return checked
    pages = _integers(given, name)
    if pages and not 0 <= min(pages) <= max(pages) < limit:
        at, page = next(each for each in enumerate(pages) if not 0 <= each[1] < limit)
        holds = f"the {name.partition('_')[0]} holds {limit} pages of {page_bytes} bytes"
        raise error("OUT_OF_RANGE", f"{name}[{at}] is {page}, but {holds}.")
    return array("I", pages)


def pages(page_bytes: object, to: object, origin: object, target: int, source: int) -> Pages:
    size = check_integer(page_bytes, "page_bytes", 1)
    layout = Pages(
        size,
        _check_pages(to, "target_pages", size, target),
        _check_pages(origin, "source_pages", size, source),
    )
    if len(layout.to) != len(layout.origin):
        counts = f"source_pages has {len(layout.origin)} and target_pages {len(layout.to)}"
        raise invalid(f"{counts}. They must pair up.")
    return layout


def ranges(to: object, origin: object, lengths: object, target: int, source: int) -> Ranges:
    tos, origins = _integers(to, "target_offsets"), _integers(origin, "source_offsets")
    sizes = _integers(lengths, "lengths")
    if not len(tos) == len(origins) == len(sizes):
        counts = f"{len(origins)}, {len(tos)} and {len(sizes)}"
        raise invalid(
            f"source_offsets, target_offsets and lengths have {counts}. They must pair up."
        )
    if min(sizes, default=0) < 0:
        raise invalid("lengths must be from 0 up.")
    for side, starts, limit in (("target", tos, target), ("source", origins, source)):
        for at, (start, size) in enumerate(zip(starts, sizes, strict=True)):
            if not 0 <= start <= limit - size:
                what = f"Range {at}, of {size} bytes at offset {start},"
                raise error("OUT_OF_RANGE", f"{what} lies outside the {side}, which has {limit}.")
    return of_pieces(zip(tos, origins, sizes, strict=True))

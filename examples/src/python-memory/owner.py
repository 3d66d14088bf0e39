"""Owns a table of squares, and a word that a peer on another host sets when it has read them."""

import sys

import hawser

COUNT = 1 << 16

with hawser.open() as context:
    region = context.allocate(4 + 4 * COUNT)
    squares = region.subregion(4, 4 * COUNT).buffer.cast("I")
    for n in range(COUNT):
        squares[n] = n * n
    context.publish("squares", region, access="read-write")
    context.listen(path=sys.argv[1])

    count = region.wait_until(0, "!=", 0, timeout=60)
    print(f"Python hears that {count} of {COUNT} squares were right.", flush=True)
    context.accept().wait_closed()

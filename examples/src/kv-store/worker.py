"""Has a paged KV cache with a tensor for each layer, which the store reads and writes in place."""

import json
import os
import sys

import torch

import hawser

CACHE_PAGES = 1024
SEQUENCE_PAGES = 256

device = torch.device(sys.argv[1])
rank, rounds, layers, page_bytes = map(int, sys.argv[2:])
cache = [
    torch.zeros(CACHE_PAGES, page_bytes // 2, dtype=torch.bfloat16, device=device)
    for _ in range(layers)
]


def contents(sequence: int) -> torch.Tensor:
    """Stands in for a model: any worker computes the same pages for the same sequence."""
    generator = torch.Generator(device).manual_seed(sequence)
    shape = layers, SEQUENCE_PAGES, page_bytes // 2
    return torch.randn(shape, generator=generator, dtype=torch.bfloat16, device=device)


def ask(peer: hawser.Peer, what: str, sequence: int, table: torch.Tensor) -> None:
    # The store does not see this process's kernels, so they must have finished with the pages.
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    request = {"ask": what, "name": f"sequence {sequence}", "pages": table.tolist()}
    peer.send(json.dumps(request).encode())
    peer.receive()


with hawser.connect(os.environ["STORE_ADDRESS"]) as store:
    store.send(json.dumps([store.export(layer) for layer in cache]).encode())
    for turn in range(rounds):
        ours, theirs = 2 * turn + rank, 2 * turn + 1 - rank
        table = torch.randperm(CACHE_PAGES)[:SEQUENCE_PAGES]
        for layer, pages in zip(cache, contents(ours), strict=True):
            layer[table] = pages
        ask(store, "offload", ours, table)

        for layer in cache:
            layer.zero_()
        table = torch.randperm(CACHE_PAGES)[:SEQUENCE_PAGES]
        ask(store, "restore", theirs, table)

        right = True
        for layer, pages in zip(cache, contents(theirs), strict=True):
            expected = torch.zeros_like(layer)
            expected[table] = pages
            right &= torch.equal(layer.view(torch.int16), expected.view(torch.int16))
        verdict = {"ask": "judge", "name": f"sequence {theirs}", "right": right}
        store.send(json.dumps(verdict).encode())
    store.wait_closed()

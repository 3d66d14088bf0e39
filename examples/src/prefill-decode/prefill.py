"""Computes each prompt's pages into its own cache, and says where they are."""

import sys
from typing import Any

from cache import LAYERS, compute, free_pages, make_layer

import hawser

path, device = sys.argv[1:]

with hawser.open() as context:
    layers = [make_layer(context, device) for _ in range(LAYERS)]
    for index, layer in enumerate(layers):
        context.publish(f"layer {index}", layer)

    def prefill(request: dict[str, Any], _: hawser.Call) -> list[int]:
        table = free_pages(request["pages"])
        for index, layer in enumerate(layers):
            layer[table] = compute(layer, index, request["prompt"], len(table))
        # The other process does not see these kernels, so they must have finished.
        if device != "cpu":
            sys.modules["torch"].cuda.synchronize(device)
        return table

    context.listen(path=path)
    hawser.Calls(context.accept(), {"prefill": prefill}, concurrency=1).serve()

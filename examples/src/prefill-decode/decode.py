"""Starts a prefill process, and takes over the KV cache of each prompt from it.

python3 decode.py [cpu | cuda:0]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from cache import LAYERS, PAGE_BYTES, compute, free_pages, make_layer

import hawser

device = sys.argv[1] if len(sys.argv) > 1 else "cpu"

with tempfile.TemporaryDirectory() as folder, hawser.open() as context:
    path = Path(folder, "kv.sock")
    prefill = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("prefill.py"), path, device]
    )
    layers = [make_layer(context, device) for _ in range(LAYERS)]
    peer = context.connect(path=path, wait=True, timeout=60)
    remotes = [peer.attach(name=f"layer {index}") for index in range(LAYERS)]

    wrong = 0
    for prompt, count in enumerate([3, 64, 100]):
        theirs = hawser.Calls(peer).call("prefill", {"prompt": prompt, "pages": count})
        ours = free_pages(count)
        for remote, layer in zip(remotes, layers, strict=True):
            remote.get_pages(layer, page_bytes=PAGE_BYTES, source_pages=theirs, target_pages=ours)
        right = all(
            (layer[ours] == compute(layer, index, prompt, count)).all()
            for index, layer in enumerate(layers)
        )
        wrong += not right
        verdict = "right" if right else "wrong"
        print(f"{LAYERS} layers of {count} pages by {remotes[0].transport}: {verdict}")
    peer.close()
    sys.exit(prefill.wait() or wrong)

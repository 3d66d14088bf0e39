"""A real Node process for each class of tests, and a fresh peer for each test."""

import contextlib
import hashlib
import importlib
import json
import os
import select
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import hawser

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
MIB = 1 << 20
#: No test waits this long unless it fails.
PATIENCE = 30
HAS_TLS = getattr(ssl, "HAS_PSK", False)


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def optional_torch():
    """PyTorch 2 or later."""
    torch = optional("torch")
    return torch if torch and hasattr(torch.Tensor, "untyped_storage") else None


np = optional("numpy")
needs_numpy = unittest.skipUnless(np, "needs numpy")


def pattern(length):
    return (bytes(range(251)) * (length // 251 + 1))[:length]


def digest(data):
    return hashlib.sha256(data).hexdigest()


def eventually(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end, "it never came true"
        time.sleep(0.01)


def segments(pid="self"):
    return Path(f"/proc/{pid}/maps").read_text().count("memfd:hawser")


class Process:
    """A child that is spoken to in lines."""

    def __init__(self, command, env=None):
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": str(HERE.parent / "src"), **(env or {})},
        )

    def tell(self, line):
        self.child.stdin.write(f"{line}\n".encode())

    def hear(self):
        assert select.select([self.child.stdout], [], [], PATIENCE)[0], "the child says nothing"
        return self.child.stdout.readline().decode().strip()

    def kill(self):
        self.child.kill()
        self.child.wait()
        self.child.stdin.close()
        self.child.stdout.close()


class Node(Process):
    def __init__(self, options=None, prefix=(), env=None):
        script = str(HERE / "node-peer.js")
        super().__init__([*prefix, "node", script, json.dumps(options or {})], env)

    def start(self, code):
        self.tell(json.dumps(code))

    def result(self):
        answer = json.loads(self.hear())
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def __call__(self, code):
        self.start(code)
        return self.result()


class Case(unittest.TestCase):
    @contextlib.contextmanager
    def fails(self, code, words=""):
        with self.assertRaisesRegex(hawser.HawserError, words) as caught:
            yield
        self.assertEqual(caught.exception.code, f"HAWSER_{code}")

    def own(self, process):
        self.addCleanup(process.kill)
        return process

    def python(self, code, *arguments, prefix=(), env=None):
        return self.own(Process([*prefix, sys.executable, "-uc", code, *arguments], env))

    def folder(self):
        folder = tempfile.mkdtemp(prefix="hawser-")
        self.addCleanup(shutil.rmtree, folder)
        return Path(folder)

    def open(self, **options):
        context = hawser.open(**options)
        self.addCleanup(context.close, timeout=PATIENCE)
        return context

    def pair(self, tcp=False):
        """The two ends of a connection between two contexts of this process."""
        server = self.open()
        address = server.listen(host="127.0.0.1", port=0).address if tcp else server.address
        with over_tcp() if tcp else contextlib.nullcontext():
            near = self.open().connect(address, timeout=PATIENCE)
        return near, server.accept(timeout=PATIENCE)

    def meanwhile(self, function, *arguments, **options):
        """Gives a future."""
        pool = ThreadPoolExecutor(1)
        self.addCleanup(pool.shutdown, wait=False)
        return pool.submit(function, *arguments, **options)

    def meet(self, node, **options):
        """In Node, the other end is `peer`."""
        options = options or {"address": node("return context.address")}
        peer = hawser.connect(**options, timeout=PATIENCE)
        self.addCleanup(peer.close, timeout=PATIENCE)
        node("do peer = await context.accept(); while (peer.id !== " + repr(own_id(peer)) + ")")
        return peer


def over_tcp():
    """Or a port would be traded for the context's Unix socket."""
    return mock.patch("hawser._meeting.dial.local_path", return_value="\0hawser-test-nobody")


def own_id(peer):
    return peer.context._exports.incarnation


class WithNode(Case):
    options = env = None

    @classmethod
    def setUpClass(cls):
        cls.node = Node(cls.options, env=cls.env)
        cls.addClassCleanup(cls.node.kill)

    def setUp(self):
        self.peer = self.meet(self.node)

    def share(self, byte_length, options="{}", access="read-write"):
        """Attaches what Node calls `region`, which holds the pattern."""
        key = self.node(f"""
            region = context.allocate({byte_length}, {options});
            await region.write(pattern({byte_length}));
            return key = region.export({{ access: '{access}' }});
        """)
        return self.peer.attach(key, timeout=PATIENCE)

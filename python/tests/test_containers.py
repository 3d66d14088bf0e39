"""Each side in network, PID and IPC namespaces of its own. They share one folder."""

import subprocess
import unittest

from rig import Case, Node

CONTAINER = ["unshare", "--net", "--pid", "--ipc", "--fork", "--kill-child", "--mount-proc"]

WORKER = """
import hawser, os, sys
print(os.getpid())
context = hawser.open()
results, private, old_keys = context.allocate(8), bytearray(b"private"), []
while True:
    with context.connect(path=sys.argv[1], secret="shared", wait=True) as peer:
        try:
            key = peer.receive().data
            view = peer.attach(key).buffer
            results.buffer[0] += view[0]
            for each in old_keys:
                try:
                    peer.attach(each)
                except hawser.HawserError as error:
                    print(error.code)
            old_keys.append(key)
            peer.send(f"{results.export()} {peer.export(private)}".encode())
            peer.receive()
        except hawser.HawserError as error:
            print(error.code, view[0])
"""

SERVE = """
    peer = await context.accept();
    await peer.send(Buffer.from(region.export()));
    const keys = (await peer.receive()).data.toString().split(' ');
    const [results, unmapped] = await Promise.all(keys.map((key) => peer.attach(key)));
    await unmapped.get(copy = Buffer.alloc(7));
    mapped = await results.map();
    return [process.pid, mapped.bytes[0], copy.toString(), unmapped.transport];
"""


def possible():
    try:
        return subprocess.run([*CONTAINER, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


@unittest.skipUnless(possible(), "needs root and unshare")
class Containers(Case):
    def test_each_side_is_killed_and_restarted_in_turn(self):
        path = str(self.folder() / "socket")

        def start_node(value):
            node = self.own(Node(prefix=CONTAINER))
            node(f"""
                await context.listen({{ path: '{path}' }}, {{ secret: 'shared' }});
                (region = context.allocate(4096)).bytes[0] = {value};
            """)
            return node

        def start_worker():
            worker = self.python(WORKER, path, prefix=CONTAINER)
            self.assertEqual(worker.hear(), "1")
            return worker

        worker = start_worker()
        node = start_node(5)
        self.assertEqual(node(SERVE), [1, 5, "private", "control"])

        node.kill()
        self.assertEqual(worker.hear(), "HAWSER_PEER_LOST 5")
        node = start_node(7)
        self.assertEqual(node(SERVE), [1, 12, "private", "control"])
        self.assertEqual(worker.hear(), "HAWSER_STALE_KEY")

        worker.kill()
        outcome = node("return [await codeOf(peer.receive()), mapped.bytes[0]]")
        self.assertEqual(outcome, ["HAWSER_PEER_LOST", 12])
        start_worker()
        self.assertEqual(node(SERVE), [1, 7, "private", "control"])

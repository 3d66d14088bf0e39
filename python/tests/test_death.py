import os
import signal
import threading
from unittest import mock

from hawser._memory import HostMemory
from rig import MIB, PATIENCE, Case, Node, digest, pattern

CONNECT = """
import hawser, os, sys, time
peer = hawser.connect(sys.argv[1])
"""


class Death(Case):
    def setUp(self):
        self.node = self.own(Node())

    def worker(self, code):
        worker = self.python(CONNECT + code, self.node("return context.address"))
        self.node("peer = await context.accept()")
        return worker

    def test_a_message_whose_sender_gives_up_is_never_received_with_later_bytes(self):
        peer, fill, reads = self.meet(self.node), HostMemory.copy_from, []

        def give_up_first(target, source, layout):
            if layout.byte_length > MIB:
                reads.append(target.byte_length)
                self.node("peer.close({ timeout: 0 }).catch(() => {}); await sent; r.bytes.fill(9)")
            fill(target, source, layout)

        self.node("sent = peer.send(r = context.allocate(8 << 20)).catch(() => {})")
        with mock.patch.object(HostMemory, "copy_from", give_up_first), self.fails("PEER_LOST"):
            peer.receive(into=bytearray(8 * MIB), timeout=PATIENCE)
        self.assertEqual(len(reads), 1)

    def test_nodes_death_ends_every_wait_and_leaves_views_readable(self):
        peer = self.meet(self.node)
        remote = peer.attach(
            self.node("(r = context.allocate(1e6)).bytes.set(pattern(1e6)); return r.export()")
        )
        view, region = remote.buffer, peer.allocate(8)
        self.node(f"await peer.attach('{region.export()}')")
        threading.Timer(0.1, self.node.child.kill).start()
        for call in (
            lambda: peer.send(bytes(5 * MIB)),
            peer.receive,
            peer.flush,
            lambda: list(peer),
        ):
            with self.fails("PEER_LOST"):
                call()
        with self.fails("PEER_LOST"):
            remote.put(b"x")
        region.free(timeout=PATIENCE)
        self.assertEqual(peer.wait_closed().code, "HAWSER_PEER_LOST")
        self.assertEqual(digest(view), digest(pattern(1_000_000)))

    def test_a_stopped_node_costs_timeouts_and_no_message(self):
        peer = self.meet(self.node)
        region = peer.allocate(8)
        key = self.node(
            f"await peer.attach('{region.export()}'); return context.allocate(1).export()"
        )
        self.node("peer.send(pattern(1e6)); await peer.send(Buffer.of(1), { tag: 1 })")
        peer.receive(1, timeout=PATIENCE)
        self.node.child.send_signal(signal.SIGSTOP)
        os.waitpid(self.node.child.pid, os.WUNTRACED)
        for call in (peer.receive, peer.flush, region.free, lambda **t: peer.attach(key, **t)):
            with self.fails("TIMEOUT"):
                call(timeout=0.02)
        self.node.child.send_signal(signal.SIGCONT)
        region.free(timeout=PATIENCE)
        self.assertEqual(digest(peer.receive(timeout=PATIENCE).data), digest(pattern(1_000_000)))

    def test_pythons_death_is_an_error_in_node_though_a_forked_child_lives(self):
        worker = self.worker("""
region = peer.allocate(4)
region.buffer[:] = b"kept"
peer.send(region.export().encode())
import select, warnings
warnings.simplefilter("ignore", DeprecationWarning)
bell = peer.fileno()
if os.fork() == 0:
    try:
        peer.send(b"from the child")
    except hawser.HawserError as error:
        peer.close()
        print(error, select.select([bell], [], [], 0)[0])
sys.stdin.read()
""")
        self.node("""
            remote = await peer.attach((await peer.receive()).data.toString());
            mapped = await remote.map();
            pending = codeOf(peer.receive());
        """)
        self.assertRegex(worker.hear(), r"does not survive fork.* \[\]$")
        worker.child.kill()
        outcomes = self.node("""
            const codes = [await pending, await codeOf(remote.get(Buffer.alloc(1)))];
            return [...codes, Buffer.from(mapped.bytes).toString()];
        """)
        self.assertEqual(outcomes, ["HAWSER_PEER_LOST", "HAWSER_PEER_LOST", "kept"])

    def test_an_exit_without_close_delivers_and_is_orderly(self):
        worker = self.worker("""
view = peer.attach(peer.receive().data).buffer
peer.send(bytes(4 << 20))
""")
        outcome = self.node("""
            await peer.send(Buffer.from(context.allocate(8).export()));
            return [(await peer.receive()).byteLength, await peer.closed];
        """)
        self.assertEqual((outcome, worker.child.wait(PATIENCE)), ([4 * MIB, None], 0))

    def test_ctrl_c_ends_a_wait_and_the_peer_goes_on(self):
        worker = self.worker("""
import signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    peer.receive()
except KeyboardInterrupt:
    peer.send(b"interrupted")
""")
        self.assertEqual(self.node("return String((await peer.receive()).data)"), "interrupted")
        self.assertEqual(worker.child.wait(PATIENCE), 0)

    def test_a_frame_that_breaks_the_protocol_ends_the_connection_by_name(self):
        peer = self.meet(self.node)
        self.node("peer.constructor.connectionOf(peer).link.frames.send(9, [])")
        with self.fails("PROTOCOL", "unknown type 9"):
            peer.receive(timeout=PATIENCE)
        self.assertIn("unknown type 9", self.node("return (await peer.closed).message"))

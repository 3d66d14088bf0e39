"""A Node send that is aborted or times out takes its message back, and costs nothing else."""

from unittest import mock

from hawser._attachments import Attachment, Attachments
from hawser._requests import Requests
from rig import MIB, PATIENCE, WithNode

SOURCES = {
    "a region": "context.allocate(9 << 20)",
    "a registered buffer": "context.register(Buffer.alloc(9 << 20))",
    "a buffer": "Buffer.alloc(9 << 20)",
}


class Withdrawal(WithNode):
    def send(self, source):
        self.node(f"""
            stop = new AbortController();
            sent = codeOf(peer.send(source = {source}, {{ signal: stop.signal }}));
            peer.send(Buffer.from('next'));
        """)

    def abort(self, then=""):
        outcome = self.node(f"stop.abort(); const code = await sent; {then}; return code")
        self.assertEqual(outcome, "HAWSER_ABORTED")

    def receive_after(self, owner, method, action):
        """Runs the action when the receive first comes to that method."""
        original, actions = getattr(owner, method), [action]

        def delayed(*arguments):
            while actions:
                actions.pop()()
            return original(*arguments)

        with mock.patch.object(owner, method, delayed):
            message = self.peer.receive(timeout=PATIENCE)
        self.assertEqual((actions, message.data), ([], b"next"))

    def test_a_send_times_out_while_python_answers_nothing(self):
        with self.peer._connection.monitor:
            send = f"peer.send(Buffer.alloc({9 * MIB}), {{ timeout: 10 }})"
            self.assertEqual(self.node(f"return codeOf({send})"), "HAWSER_TIMEOUT")
        self.node("await peer.send(Buffer.from('next'))")
        self.assertEqual(self.peer.receive(timeout=PATIENCE).data, b"next")

    def test_a_message_that_is_withdrawn_amid_its_fetch_is_skipped(self):
        for name, source in SOURCES.items():
            with self.subTest(name):
                self.send(source)
                step = (Attachment, "move") if name == "a region" else (Requests, "move")
                self.receive_after(*step, self.abort)
        self.assertFalse(self.peer.closed)

    def test_so_is_one_whose_region_is_freed_before_it_is_attached(self):
        self.send(SOURCES["a region"])
        self.receive_after(Attachments, "open", lambda: self.abort("await source.free()"))

    def test_a_message_that_is_not_withdrawn_arrives(self):
        for source in SOURCES.values():
            self.send(source)
            self.assertEqual(self.peer.receive(timeout=PATIENCE).byte_length, 9 * MIB)
            self.assertEqual(self.peer.receive(timeout=PATIENCE).data, b"next")
            self.assertEqual(self.node("return sent"), "resolved")

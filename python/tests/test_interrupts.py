"""A signal whose handler raises, at any point of any call, leaves the connection usable."""

import contextlib
import ctypes
import gc
import itertools
import signal
import sys
from pathlib import Path

import hawser
from rig import MIB, PATIENCE, WithNode, pattern

PACKAGE = str(Path(hawser.__file__).parent)


class Interrupts(WithNode):
    def setUp(self):
        super().setUp()
        for number in (signal.SIGINT, signal.SIGTERM):
            self.addCleanup(
                signal.signal, number, signal.signal(number, signal.default_int_handler)
            )
        self.node("peer.onMessage(1, ({ data }) => peer.send(data, { tag: 2 }))")

    def interrupt(self, call, line, number):
        """Raises the signal before that line of the package's. Says whether it came so far."""
        lines, reached = itertools.count(), []

        def trace(frame, event, _):
            if event == "line" and next(lines) == line:
                reached.append(line)
                signal.raise_signal(number)
            return trace if frame.f_code.co_filename.startswith(PACKAGE) else None

        # A finalizer would swallow the exception.
        gc.disable()
        sys.settrace(trace)
        try:
            call()
        except KeyboardInterrupt:
            return True
        finally:
            sys.settrace(None)
            gc.enable()
        self.assertEqual(reached, [], "the interrupt was lost")
        return False

    def at_every_line(self, call, before=lambda: None, step=1):
        for line in itertools.count(0, step):
            before()
            if not self.interrupt(call, line, signal.SIGINT if line % 3 else signal.SIGTERM):
                break
            self.peer.send(b"%d" % line, 1, timeout=PATIENCE)
            self.assertEqual(self.peer.receive(2, timeout=PATIENCE).data, b"%d" % line)
            self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
        self.assertGreater(line, 50)

    def test_in_a_send(self):
        self.node("peer.onMessage(3, ({ data }) => sizes.add(data.length)); sizes = new Set()")
        self.at_every_line(lambda: self.peer.send(bytes(1000), 3))
        self.at_every_line(lambda: self.peer.send(bytes(300_000), 3, synchronous=True), step=3)
        self.assertEqual(self.node("return [...sizes]"), [1000, 300_000])

    def test_in_a_receive_which_gives_only_right_bytes(self):
        def top_up():
            self.peer.discard(3)
            self.node("peer.send(pattern(300_000), { tag: 3 })")

        def receive():
            self.assertTrue(self.peer.receive(3, timeout=PATIENCE).data == expected)

        expected = pattern(300_000)
        self.at_every_line(receive, top_up, step=3)

    def test_in_transfers_and_atomics(self):
        for make in ("allocate(1e5)", "register(Buffer.alloc(1e5))"):
            remote = self.peer.attach(self.node(f"return (region = context.{make}).export()"))
            for method, arguments in (
                ("put", [bytes(40_000)]),
                ("get", [bytearray(40_000)]),
                ("fetch_add", [0, 1]),
            ):
                self.at_every_line(lambda: getattr(remote, method)(*arguments), step=2)  # noqa: B023
            # It would wait for ever for a copy that had not been seen to end.
            self.node("await region.free()")

    def test_in_attach_export_and_revoke(self):
        key, region = self.node("return context.allocate(8).export()"), self.peer.allocate(8)
        kept = []
        self.at_every_line(lambda: kept.append(self.peer.attach(key)), step=3)

        def lend():
            kept.append(region.export())
            self.node(f"await peer.attach('{kept[-1]}')")

        self.at_every_line(lambda: region.revoke(kept[-1]), lend, step=2)
        region.free(timeout=PATIENCE)

    def test_in_a_call(self):
        self.node("calls(peer, { echo: (value) => value })")
        calls = hawser.Calls(self.peer)
        self.at_every_line(lambda: calls.call("echo", bytes(50_000)), step=7)
        self.assertEqual(calls.call("echo", 5, timeout=PATIENCE), 5)

    def test_a_receive_that_is_interrupted_amid_its_fetch_loses_nothing(self):
        self.node("peer.send(pattern(2 << 20), { tag: 3 }); await peer.flush()")
        self.assertTrue(self.interrupt(lambda: self.peer.receive(3), 400, signal.SIGINT))
        self.assertTrue(self.peer.receive(3, timeout=PATIENCE).data == pattern(2 * MIB))

    def test_a_handler_may_use_the_peer_that_the_program_waits_on(self):
        before = signal.signal(signal.SIGALRM, lambda *_: self.peer.send(b"ring", 1))
        self.addCleanup(signal.signal, signal.SIGALRM, before)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        self.assertEqual(self.peer.receive(2, timeout=PATIENCE).data, b"ring")

    def test_a_librarys_own_handler_is_left_in_place(self):
        libc = ctypes.CDLL(None)
        libc.signal(signal.SIGTERM, ctypes.c_void_p(signal.SIG_IGN.value))
        self.peer.flush(timeout=PATIENCE)
        self.assertEqual(libc.signal(signal.SIGTERM, None), signal.SIG_IGN)

    def test_a_handler_of_calls_is_interrupted_like_any_code(self):
        def spin(*_):
            signal.raise_signal(signal.SIGINT)
            went_on.append(True)

        went_on = []
        self.node("outcome = codeOf(calls(peer).call('spin'))")
        with contextlib.suppress(KeyboardInterrupt):
            hawser.Calls(self.peer, {"spin": spin}).serve()
        self.assertEqual((went_on, self.node("return outcome")), ([], "HAWSER_REMOTE"))

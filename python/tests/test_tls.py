import contextlib
import os
import socket
import threading
import unittest
from unittest import mock

import hawser
from rig import HAS_TLS, MIB, PATIENCE, Case, Node, digest, over_tcp, pattern

LOOPBACK = {"host": "127.0.0.1", "port": 0}


def node_with(**tcp):
    return Node({"settings": {"tcp": tcp}})


@unittest.skipIf(HAS_TLS, "needs a Python without pre-shared keys")
class WithoutPreSharedKeys(Case):
    def test_a_key_is_refused_at_a_port_and_never_ignored(self):
        address = self.open().listen(**LOOPBACK).address
        with mock.patch.dict(os.environ, HAWSER_TCP_TLS_KEY="k"):
            for context in (self.open(tls_key="k"), self.open()):
                with self.fails("UNSUPPORTED", "Python 3.13 or later"):
                    context.listen(**LOOPBACK)
                with self.fails("UNSUPPORTED", "Python 3.13 or later"):
                    context.connect(address)
                context.connect(context.address, timeout=PATIENCE)


@unittest.skipUnless(HAS_TLS, "needs Python 3.13")
class Tls(Case):
    def listen(self, **options):
        """A caller finds no Unix socket to move to."""
        self.context = self.open(**options)
        nowhere = f"\0{os.urandom(9).hex()}"
        with mock.patch("hawser._meeting.listeners.local_path", return_value=nowhere):
            return self.context.listen(**LOOPBACK, secret="s")

    def exchange(self, node, peer):
        self.assertIsNotNone(peer._connection.link.cipher)
        remote = peer.attach(node("return context.allocate(9 << 20).export()"))
        remote.put(pattern(9 * MIB))
        remote.get(copy := bytearray(9 * MIB))
        node.start("await peer.send((await peer.receive()).data)")
        peer.send(copy, timeout=PATIENCE)
        self.assertEqual(digest(peer.receive(timeout=PATIENCE).data), digest(pattern(9 * MIB)))
        node.result()
        peer.close(timeout=PATIENCE)
        self.assertIsNone(node("return await peer.closed"))

    def test_python_dials_node(self):
        node = self.own(node_with(tlsKey="clé"))
        address = node(f"return (await context.listen({LOOPBACK})).address")
        for key in (None, "other"):
            with self.fails("ACCESS_DENIED", "same key"):
                hawser.connect(address, tls_key=key, timeout=PATIENCE)
        with over_tcp():
            self.exchange(node, self.meet(node, address=address, tls_key=["old", "clé"]))

    def test_node_dials_python(self):
        address = self.listen(tls_key=["new", "clé"]).address
        for settings in ({}, {"tlsKey": "other"}):
            code = self.own(node_with(**settings))(f"return codeOf(context.connect('{address}'))")
            self.assertEqual(code, "HAWSER_ACCESS_DENIED")
        node = self.own(node_with(tlsKey="clé"))
        node(f"peer = await context.connect('{address}')")
        self.exchange(node, self.context.accept(timeout=PATIENCE))

    def test_a_key_on_the_diallers_side_only_is_denied(self):
        with self.fails("ACCESS_DENIED", "does not use TLS"):
            hawser.connect(self.listen().address, tls_key="k", timeout=PATIENCE)

    def test_the_wire_shows_nothing_and_a_changed_byte_ends_the_connection(self):
        port, seen, flip = self.listen(tls_key="k").port, bytearray(), threading.Event()
        relay = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(relay.close)

        def copy(source, target):
            with contextlib.suppress(OSError):
                while data := source.recv(1 << 16):
                    seen.extend(data)
                    target.sendall(data[:-1] + bytes([data[-1] ^ flip.is_set()]))
                target.shutdown(socket.SHUT_WR)

        def carry():
            for _ in ("control", "watch"):
                ends = relay.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    self.addCleanup(pair[0].close)
                    self.meanwhile(copy, *pair)

        self.meanwhile(carry)
        near = self.open(tls_key="k").connect(
            host="127.0.0.1", port=relay.getsockname()[1], secret="s"
        )
        far = self.context.accept(timeout=PATIENCE)
        near.send(b"in confidence")
        self.assertEqual(far.receive(timeout=PATIENCE).data, b"in confidence")
        self.assertNotRegex(bytes(seen), b"confidence|incarnation")
        flip.set()
        near.send(b"changed")
        with self.fails("PEER_LOST", "TLS"):
            far.receive(timeout=PATIENCE)

    def test_bytes_ahead_of_the_handshake_are_refused(self):
        with socket.create_connection(("127.0.0.1", self.listen(tls_key="k").port)) as caller:
            caller.sendall(b"HAWSER\x01\x01" + bytes(8))
            caller.settimeout(PATIENCE)
            self.assertEqual(caller.makefile("rb").read(), b"HAWSER\x01\x01")

    def test_a_key_file_is_read_again_for_each_connection(self):
        file = self.folder() / "key"
        file.write_text("# ours\r\n 'one' \r\n", "utf-16")
        with mock.patch.dict(os.environ, HAWSER_TCP_TLS_KEY_FILE=str(file)):
            address = self.listen().address
            hawser.connect(address, tls_key="one", timeout=PATIENCE).close()
            file.write_text("two\n")
            with self.fails("ACCESS_DENIED"):
                hawser.connect(address, tls_key="one", timeout=PATIENCE)
            hawser.connect(address, timeout=PATIENCE).close()


class Keys(Case):
    def test_bad_keys_are_named_and_not_shown(self):
        for key in ("", b"bytes", [], ["a", "b", "c"], "\ud800"):
            with self.fails("INVALID_ARGUMENT", "tls_key must"):
                hawser.open(tls_key=key)
        file = self.folder() / "key"
        for text in (None, "", "a\nb\nc", "${KEY}", "x" * 5000):
            if text is not None:
                file.write_text(text)
            with (
                mock.patch.dict(os.environ, HAWSER_TCP_TLS_KEY_FILE=str(file)),
                self.fails("CONFIG", "key, which"),
            ):
                self.open().listen(**LOOPBACK)
        with (
            mock.patch.dict(os.environ, HAWSER_TCP_REQUIRE_TLS="1"),
            self.fails("CONFIG", "no key"),
        ):
            self.open().listen(**LOOPBACK)

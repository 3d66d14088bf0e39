import contextlib
import pickle
import socket
import threading
from unittest import mock

import hawser
from hawser._frames import STEP, encode_json
from rig import HAS_TLS, PATIENCE, Case, Node, over_tcp, own_id, pattern


class Connect(Case):
    @classmethod
    def setUpClass(cls):
        cls.node = Node({"strict": True})
        cls.addClassCleanup(cls.node.kill)

    def echoes(self, peer):
        peer.send(b"hello")
        self.node("await peer.send((await peer.receive()).data)")
        self.assertEqual(peer.receive(timeout=PATIENCE).data, b"hello")

    def listen(self, place, secret="undefined"):
        self.addCleanup(self.node, "await listener.close()")
        self.node(f"listener = await context.listen({place}, {{ secret: {secret} }})")
        return self.node("return { address: listener.address, port: listener.port }")

    def impostor(self, family, place, answer):
        server = socket.create_server(place, family=family)
        self.addCleanup(server.close)

        def serve():
            with server.accept()[0] as caller, contextlib.suppress(ConnectionResetError):
                caller.sendall(answer)
                while caller.recv(4096):
                    pass

        threading.Thread(target=serve, daemon=True).start()
        return server.getsockname()

    def test_a_strict_context_takes_python_whichever_side_decides(self):
        address = self.node("return context.address")
        for incarnation in ("0" * 32, "f" * 32):
            with hawser.open() as context:
                context._exports.incarnation = incarnation
                peer = context.connect(address, name="wörker", timeout=PATIENCE)
                seen = self.node("peer = await context.accept(); return [peer.id, peer.name]")
                self.assertEqual(seen, [own_id(peer), "wörker"])
                self.echoes(peer)
            self.assertIsNone(self.node("return await peer.closed"))
        self.assertEqual(self.node("return warnings"), [])

    def test_a_path_with_no_secret(self):
        path = self.folder() / "socket"
        self.listen({"path": str(path)})
        self.echoes(self.meet(self.node, path=path))
        self.echoes(self.meet(self.node, address=str(path)))

    def test_a_path_needs_its_secret_or_the_listeners_address(self):
        path = self.folder() / "socket"
        listener = self.listen({"path": str(path)}, "'sésame'")
        for wrong in (None, "sesame"):
            with self.fails("ACCESS_DENIED", "same secret"):
                hawser.connect(path=path, secret=wrong)
        self.echoes(self.meet(self.node, path=path, secret="sésame"))
        self.echoes(self.meet(self.node, address=listener["address"] + "\r\n"))

    def test_a_port_on_this_host_moves_to_shared_memory(self):
        port = self.listen({"host": "127.0.0.1", "port": 0}, "'s'")["port"]
        with self.fails("ACCESS_DENIED"):
            hawser.connect(host="127.0.0.1", port=port)
        peer = self.meet(self.node, host="127.0.0.1", port=port, secret="s")
        key = self.node("return context.allocate(8).export()")
        self.assertEqual(peer.attach(key).transport, "shm")

    def test_over_tcp_regions_are_copied_and_say_why(self):
        address = self.listen({"host": "127.0.0.1", "port": 0})["address"]
        with over_tcp():
            peer = self.meet(self.node, address=address)
        self.echoes(peer)
        remote = peer.attach(self.node("return context.allocate(1e6).export()"))
        self.assertEqual(remote.transport, "control")
        with self.fails("UNSUPPORTED", "not reached over a Unix socket"):
            remote.buffer  # noqa: B018
        remote.put(pattern(900_000), 7)
        region = peer.allocate(900_000)
        remote.get(region, 7)
        self.assertTrue(
            self.node(f"""
                const copy = Buffer.alloc(900_000);
                await (await peer.attach('{region.export()}')).get(copy);
                return copy.equals(pattern(900_000));
            """)
        )

    def test_wait_keeps_trying_until_somebody_listens(self):
        path = self.folder() / "socket"
        with self.fails("UNREACHABLE", "No context answers"):
            hawser.connect(path=path)
        with self.fails("TIMEOUT"):
            hawser.connect(path=path, wait=True, timeout=0.05)
        self.node(f"setTimeout(() => context.listen({{ path: '{path}' }}), 100)")
        self.echoes(self.meet(self.node, path=path, wait=True))

    def test_another_wire_version_is_refused_by_name(self):
        path = str(self.folder() / "socket")
        self.impostor(socket.AF_UNIX, path, encode_json(STEP, {"hawser": 2}))
        with self.fails("PROTOCOL", "wire version 2, and this Hawser 1"):
            hawser.connect(path=path, wait=True, timeout=PATIENCE)

    def test_node_names_its_version_to_a_newer_python(self):
        with (
            mock.patch("hawser._meeting.proof.WIRE_VERSION", 2),
            self.fails("PROTOCOL", "wire version 1, and this Hawser 2"),
        ):
            hawser.connect(self.node("return context.address"), timeout=PATIENCE)

    def test_what_answers_at_a_port_is_named(self):
        for answer, code, words in [
            (b"HTTP/1.1 400", "PROTOCOL", "is not Hawser"),
            (b"HAWSER\x07\x00", "PROTOCOL", "version 7"),
            (b"HAWSER\x01\x01", "ACCESS_DENIED" if HAS_TLS else "UNSUPPORTED", "requires TLS"),
        ]:
            host, port = self.impostor(socket.AF_INET, ("127.0.0.1", 0), answer)
            with self.fails(code, words):
                hawser.connect(host=host, port=port, timeout=PATIENCE)

    def test_a_silent_listener_is_a_timeout(self):
        path = str(self.folder() / "socket")
        self.impostor(socket.AF_UNIX, path, b"")
        with self.assertRaises(TimeoutError) as caught:
            hawser.connect(path=path, timeout=0.05)
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, "HAWSER_TIMEOUT")

    def test_bad_arguments_are_named(self):
        address = self.node("return context.address")
        for options, words in [
            ({}, "one of"),
            ({"address": address, "port": 1}, "one of"),
            ({"address": address[:-3]}, "cut short"),
            ({"address": 7}, "Expected a Hawser address"),
            ({"path": "x" * 5000}, "4095 bytes"),
            ({"port": 70000}, "port must"),
            ({"address": address, "secret": ""}, "secret must"),
            ({"address": address, "timeout": float("nan")}, "timeout must"),
            ({"address": address, "name": 1}, "name must"),
        ]:
            with self.fails("INVALID_ARGUMENT", words):
                hawser.connect(**options)

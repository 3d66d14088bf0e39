"""Python listens, and Node or Python dials."""

import contextlib
import os
import resource
import socket
import stat
import subprocess
import unittest
from unittest import mock

import hawser
from hawser._capabilities import decode_address
from hawser._meeting import lobby
from rig import MIB, PATIENCE, Case, Node, eventually, over_tcp, own_id, pattern

LOOPBACK = {"host": "127.0.0.1", "port": 0}
NAMESPACE = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
HAS_NAMESPACES = subprocess.getstatusoutput("unshare -rn ip link set lo up")[0] == 0


def is_dropped(caller):
    caller.settimeout(PATIENCE)
    with contextlib.suppress(ConnectionResetError):
        while caller.recv(4096):
            pass
    return True


class NodeDials(Case):
    def setUp(self):
        self.node, self.context = self.own(Node({"strict": True})), self.open()

    def dial(self, target, options="{}"):
        self.node(f"peer = await context.connect({target!r}, {options})")
        return self.context.accept(timeout=PATIENCE)

    def test_by_the_contexts_address_a_path_and_a_port(self):
        path = str(self.folder() / "socket")
        self.context.publish("data", region := self.context.allocate(4), access="read-write")
        port = self.context.listen(**LOOPBACK, secret="s").port
        self.context.listen(path=path)
        for count, (target, secret) in enumerate(
            [
                (self.context.address, ""),
                ({"path": path}, ""),
                ({**LOOPBACK, "port": port}, "secret: 's'"),
            ],
            1,
        ):
            peer = self.dial(target, f"{{ name: 'nöde', {secret} }}")
            self.assertEqual((peer.name, self.node("return peer.id")), ("nöde", own_id(peer)))
            self.node("(await (await peer.attach({ name: 'data' })).map()).bytes[0]++")
            self.assertEqual(region.buffer[0], count)
            peer.close(timeout=PATIENCE)
            self.assertIsNone(self.node("return await peer.closed"))
        self.assertEqual(self.node("return warnings"), [])

    def test_over_tcp_with_its_watch_connection(self):
        with mock.patch(
            "hawser._meeting.listeners.local_path", return_value=f"\0{os.urandom(9).hex()}"
        ):
            address = self.context.listen(**LOOPBACK).address
        peer = self.dial(address)
        self.assertIsNotNone(peer._connection.link.watch)
        self.context.publish("data", pattern(9 * MIB))
        right = self.node("""
            const [remote, copy] = [await peer.attach({ name: 'data' }), Buffer.alloc(9 << 20)];
            await remote.get(copy);
            return [remote.transport, copy.equals(pattern(9 << 20))];
        """)
        self.assertEqual(right, ["control", True])

    def test_a_wrong_secret_is_denied(self):
        address = self.context.listen(**LOOPBACK).address
        code = self.node(f"return codeOf(context.connect('{address}', {{ secret: 'guess' }}))")
        self.assertEqual(code, "HAWSER_ACCESS_DENIED")

    def test_two_that_dial_each_other_share_a_connection_whichever_decides(self):
        for incarnation in ("0" * 32, "f" * 32):
            for at_once in (False, True):
                context = self.open()
                context._exports.incarnation = incarnation
                address = self.node("return context.address")
                self.node.start(f"peer = await context.connect('{context.address}')")
                if not at_once:
                    self.node.result()
                peer = context.connect(address, timeout=PATIENCE)
                if at_once:
                    self.node.result()
                self.assertIs(context.accept(timeout=PATIENCE), peer)
                self.assertTrue(self.node("return peer === await context.accept()"))
                context.close(timeout=PATIENCE)

    def test_each_replaces_the_socket_file_of_the_other_once_that_has_died(self):
        path = str(self.folder() / "socket")
        self.node(f"await context.listen({{ path: '{path}' }})")
        with self.fails("NO_RESOURCE", "listens at"):
            self.context.listen(path=path)
        self.node.kill()
        self.context.listen(path=path)
        listening = f"return codeOf(context.listen({{ path: '{path}' }}))"
        self.assertEqual(self.own(Node())(listening), "HAWSER_NO_RESOURCE")


class PythonDials(Case):
    def setUp(self):
        self.context = self.open()

    def echoes(self, **options):
        with hawser.connect(**options, timeout=PATIENCE) as near:
            far = self.context.accept(timeout=PATIENCE)
            near.send(b"hello")
            self.assertEqual(far.receive(timeout=PATIENCE).data, b"hello")
            return far

    def call(self, listener):
        caller = socket.socket(socket.AF_INET if listener.port else socket.AF_UNIX)
        self.addCleanup(caller.close)
        address = decode_address(listener.address)
        caller.connect(address.path or address.hosts[0])
        return caller

    def test_a_context_connects_to_itself(self):
        near = self.context.connect(self.context.address, timeout=PATIENCE)
        near.send(b"me")
        self.assertEqual(self.context.accept(timeout=PATIENCE).receive().data, b"me")

    def test_a_socket_file_is_private_unless_a_secret_guards_it_and_goes_at_the_close(self):
        folder = self.folder()
        self.addCleanup(os.umask, os.umask(0o002))
        for secret, mode in ((None, 0o600), ("s", 0o775)):
            with self.context.listen(path=folder / "socket", secret=secret) as listener:
                self.assertEqual(stat.S_IMODE((folder / "socket").stat().st_mode), mode)
                self.assertEqual((os.listdir(folder), listener.port), (["socket"], None))
                self.echoes(address=listener.address)
            self.assertEqual(os.listdir(folder), [])

    def test_other_files_are_left_alone(self):
        path = self.folder() / "socket"
        listener = self.context.listen(path=path)
        path.unlink()
        path.write_text("mine")
        listener.close()
        with self.fails("INVALID_ARGUMENT", "not a socket"):
            self.context.listen(path=path)
        self.assertEqual(path.read_text(), "mine")

    def test_a_path_may_be_longer_than_a_sockets_address(self):
        (folder := self.folder() / ("x" * 200)).mkdir()
        self.context.listen(path=folder / "socket")
        self.echoes(path=folder / "socket")

    def test_a_paths_empty_secret_opens_nothing_else(self):
        self.context.listen(path=self.folder() / "socket")
        port = self.context.listen(**LOOPBACK).port
        local = decode_address(self.context.address)._replace(secret=b"", hosts=())
        for place in (
            {"address": hawser._capabilities.encode_address(local)},
            {**LOOPBACK, "port": port},
        ):
            with self.fails("ACCESS_DENIED"):
                hawser.connect(**place, timeout=PATIENCE)

    def test_the_contexts_address_names_its_ports(self):
        listener = self.context.listen(**LOOPBACK)
        with over_tcp():
            self.assertFalse(self.echoes(address=self.context.address)._connection.link.local)
        self.assertNotIn("hawser-address", repr(listener) + repr(vars(listener).keys()))

    def test_a_closed_listener_frees_its_port_and_keeps_its_peers(self):
        listener = self.context.listen(**LOOPBACK)
        with self.fails("NO_RESOURCE", "port is taken"):
            self.context.listen(host="127.0.0.1", port=listener.port)
        near = self.open().connect(listener.address, timeout=PATIENCE)
        listener.close()
        with self.fails("UNREACHABLE"):
            hawser.connect(listener.address, timeout=PATIENCE)
        self.context.listen(host="127.0.0.1", port=listener.port)
        near.flush(timeout=PATIENCE)

    def test_a_close_ends_accept_and_a_waiting_connect(self):
        with self.fails("TIMEOUT"):
            self.context.accept(timeout=0)
        path = self.folder() / "nobody"
        waits = (
            self.meanwhile(list, self.context),
            self.meanwhile(self.context.connect, path, wait=True),
        )
        self.context.close()
        self.assertEqual(waits[0].result(PATIENCE), [])
        self.assertEqual(waits[1].exception(PATIENCE).code, "HAWSER_CLOSED")
        with self.fails("CLOSED"):
            self.context.listen(**LOOPBACK)

    def test_a_close_leaves_no_descriptor(self):
        before = len(os.listdir("/proc/self/fd"))
        with hawser.open() as context:
            caller = self.call(context.listen(**LOOPBACK))
            caller.sendall(b"HAWSER\x01\x00")
            caller.recv(8)
        self.assertTrue(is_dropped(caller))
        caller.close()
        eventually(lambda: len(os.listdir("/proc/self/fd")) <= before)

    def test_idle_strangers_make_room_for_a_peer(self):
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for place, room in ((LOOPBACK, 1024), ({"path": self.folder() / "socket"}, 512)):
            listener = self.context.listen(**place)
            callers = [self.call(listener) for _ in range(room + 1)]
            self.assertTrue(is_dropped(callers[0]))
            with self.assertRaises(BlockingIOError):
                callers[1].recv(1, socket.MSG_DONTWAIT)
            self.echoes(address=listener.address)

    def test_silent_strangers_are_dropped_in_time(self):
        port = self.context.listen(**LOOPBACK)
        with mock.patch.multiple(lobby, CALLER_SECONDS=0.01, STRANGER_SECONDS=0.01):
            for opening in (
                b"",
                b"HAWSER\x01\x00",
                b"HAWSER\x01\x08" + bytes(32),
                b"HAWSER\x01\x04" + bytes(32),
            ):
                (caller := self.call(port)).sendall(opening)
                self.assertTrue(is_dropped(caller))
        self.assertEqual(self.context._listeners._lobby._unpaired, {})

    def test_a_stranger_passes_no_descriptor_and_no_long_frame(self):
        listener = self.context.listen(path=self.folder() / "socket")
        socket.send_fds(caller := self.call(listener), [b"\1"], [0])
        self.assertTrue(is_dropped(caller))
        (caller := self.call(listener)).sendall(b"\x01\x02\0\0\x01\0\0\0")
        self.assertTrue(is_dropped(caller))

    def test_a_forked_child_neither_holds_nor_removes_its_parents_place(self):
        path = self.folder() / "socket"
        parent = self.python(
            """if True:
            import hawser, os, sys, warnings
            warnings.simplefilter("ignore", DeprecationWarning)
            hawser.open().listen(path=sys.argv[1])
            if (child := os.fork()) == 0:
                sys.exit()
            os.waitpid(child, 0)
            if os.fork() == 0:
                print("ready")
            sys.stdin.read()
            """,
            path,
        )
        self.assertEqual(parent.hear(), "ready")
        hawser.connect(path, timeout=PATIENCE).close()
        parent.child.kill()
        parent.child.wait()
        self.context.listen(path=path)

    def test_bad_places_are_named(self):
        for place, words in [
            ({}, "one of"),
            ({"path": "a", "port": 1}, "one of"),
            ({"port": -1}, "port must"),
            ({"path": self.folder() / "no" / "socket"}, "No such file"),
            ({**LOOPBACK, "secret": ""}, "secret must"),
        ]:
            with self.fails("INVALID_ARGUMENT", words):
                self.context.listen(**place)


@unittest.skipUnless(HAS_NAMESPACES, "needs network namespaces, and ip")
class InANamespace(Case):
    def inside(self, code):
        program = "import hawser, subprocess\nsh = subprocess.getoutput\nif True:" + code
        return self.python(program, prefix=NAMESPACE).hear()

    def test_a_dialler_that_is_given_the_port_it_dials_goes_on_waiting(self):
        said = self.inside("""
            sh("echo 40004 40004 > /proc/sys/net/ipv4/ip_local_port_range")
            place = {"host": "127.0.0.1", "port": 40004, "secret": "s"}
            try:
                hawser.connect(**place, wait=True, timeout=0.05)
            except hawser.HawserError as error:
                code = error.code
            sh("echo 32768 60999 > /proc/sys/net/ipv4/ip_local_port_range")
            hawser.open().listen(**place)
            print(code, hawser.connect(**place).closed)
        """)
        self.assertEqual(said, "HAWSER_TIMEOUT False")

    def test_a_wildcard_advertises_routable_addresses_or_else_loopback(self):
        said = self.inside("""
            from hawser._capabilities import decode_address
            def hosts():
                return dict(decode_address(hawser.open().listen(port=0).address).hosts)
            alone = [*hosts()]
            sh("ip link add x type veth peer name y; ip address add 10.9.0.1/24 dev x")
            sh("ip address add 169.254.0.1/16 dev y; ip link set x up; ip link set y up")
            while "state UP" not in sh("ip link show x"):
                pass
            print(alone[0], *hosts())
        """)
        self.assertEqual(said, "127.0.0.1 10.9.0.1")

    def test_a_host_that_vanishes_under_unacknowledged_data_is_lost(self):
        said = self.inside("""
            from hawser._meeting import dial, preamble
            preamble._KEEPALIVE = [(option, 1) for option, _ in preamble._KEEPALIVE]
            dial.local_path = lambda _: "\\0nobody"
            context = hawser.open()
            address = context.listen(host="127.0.0.1", port=0).address
            ends = hawser.connect(address), context.accept()
            sh("ip link set lo down")
            for end in ends:
                end.send(b"never acknowledged")
            print(*("no longer answers" in str(end.wait_closed()) for end in ends))
        """)
        self.assertEqual(said, "True True")

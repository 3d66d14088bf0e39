"""Pages, ranges, subregions, notices, atomics and waits, on host memory."""

import array
import os
import random
import signal
import unittest
from unittest import mock

from hawser import _atomics
from rig import MIB, PATIENCE, Case, Node, WithNode, digest, needs_numpy, np, over_tcp, pattern


def random_layout(dice, size):
    """Gives the kind, its arguments, and (to, from, length) for each piece."""
    unit = dice.choice([1, 7, 4096, 70_000, 300_000])
    count = min(size // unit, dice.choice([0, 1, 3, 200, 3000]))
    to = dice.sample(range(size // unit), count)
    origin = [dice.randrange(size // unit) for _ in to]
    if dice.random() < 0.6:
        arguments = {"page_bytes": unit, "source_pages": origin, "target_pages": to}
        return (
            "pages",
            arguments,
            [(a * unit, b * unit, unit) for a, b in zip(to, origin, strict=True)],
        )
    pieces = [(a * unit, b * unit, dice.randint(0, unit)) for a, b in zip(to, origin, strict=True)]
    names = "target_offsets", "source_offsets", "lengths"
    return "ranges", {name: [each[i] for each in pieces] for i, name in enumerate(names)}, pieces


class AgainstAModel(Case):
    def compare(self, remote, local, read, rounds=24, **options):
        """Random transfers against plain arrays. `read` gives the local side's bytes."""
        dice, size = random.Random(1), remote.byte_length
        there, here = bytearray(dice.randbytes(size)), bytearray(read())
        remote.put(there)
        for round in range(rounds):
            put, (kind, arguments, pieces) = dice.random() < 0.5, random_layout(dice, size)
            getattr(remote, f"{'put' if put else 'get'}_{kind}")(local, **arguments, **options)
            target, source = (there, here) if put else (here, there)
            for to, origin, length in pieces:
                target[to : to + length] = source[origin : origin + length]
            remote.get(seen := bytearray(size))
            self.assertTrue(seen == there and read() == here, f"round {round}, {kind}")


class OnNode(WithNode, AgainstAModel):
    def test_pages_and_ranges_reach_mapped_and_registered_memory(self):
        for make in ("allocate(4e6)", "register(Buffer.alloc(4e6))"):
            remote = self.peer.attach(self.node(f"return (region = context.{make}).export()"))
            local = bytearray(pattern(3_000_000))
            self.compare(remote.subregion(501, 3_000_000), local, local.copy)
            outside = "return [...new Set(region.bytes.subarray(0, 501)), region.bytes[3000501]]"
            self.assertEqual(self.node(outside), [0, 0])

    def test_pages_go_to_a_target_just_past_a_pages_start(self):
        target = self.peer.allocate(16 + 8192).buffer[16:]
        with mock.patch("hawser._memory._is_amd", return_value=True):
            self.share(8192).get_pages(
                target, page_bytes=4096, source_pages=[0, 1], target_pages=[1, 0]
            )
        self.assertEqual(target, pattern(8192)[4096:] + pattern(4096))

    def test_a_notice_follows_its_bytes_and_only_a_success(self):
        remote = self.share(16)
        self.node.start("return [String((await peer.receive({ tag: 5 })).data), region.bytes[8]]")
        with self.fails("OUT_OF_RANGE"):
            remote.put(b"xx", 15, notify={"tag": 5, "data": b"wrong"})
        for notify in (5, {"tag": -1}, {"date": b""}, {"data": "text"}):
            with self.fails("INVALID_ARGUMENT"):
                remote.put(b"\xff", 9, notify=notify)
        pages = {"page_bytes": 8, "source_pages": [0], "target_pages": [1]}
        remote.put_pages(b"\x63" * 8, **pages, notify={"tag": 5, "data": b"done"})
        self.assertEqual(self.node.result(), ["done", 99])

    def test_bad_layouts_are_named_and_move_nothing(self):
        remote = self.share(64)
        pages = {"page_bytes": 8, "source_pages": [0, 1], "target_pages": [0, 1]}
        ranges = {"source_offsets": [0], "target_offsets": [0], "lengths": [8]}
        for change, code, words in [
            ({"page_bytes": 0}, "INVALID_ARGUMENT", "page_bytes"),
            ({"target_pages": [0]}, "INVALID_ARGUMENT", "pair up"),
            (
                {"target_pages": [0, 8]},
                "OUT_OF_RANGE",
                r"target_pages\[1\] is 8, but the target holds 8",
            ),
            ({"source_pages": [0, 2]}, "OUT_OF_RANGE", "the source holds 2"),
            ({"source_pages": [-1, 0]}, "OUT_OF_RANGE", "is -1"),
            *(
                ({"source_pages": bad}, "INVALID_ARGUMENT", "of integers")
                for bad in (1, "01", {0, 1}, [0, 1.0], [0, True], [[0], [1]])
            ),
        ]:
            with self.fails(code, words):
                remote.put_pages(bytes(16), **{**pages, **change})
        for change, code in [
            ({"lengths": []}, "INVALID_ARGUMENT"),
            ({"lengths": [-1]}, "INVALID_ARGUMENT"),
            ({"target_offsets": [57]}, "OUT_OF_RANGE"),
            ({"source_offsets": [-1]}, "OUT_OF_RANGE"),
        ]:
            with self.fails(code):
                remote.put_ranges(bytes(16), **{**ranges, **change})
        self.assertEqual(remote.buffer, pattern(64))

    @needs_numpy
    def test_arrays_of_any_integers_are_indices(self):
        remote, order = self.share(200), np.arange(200)[::-1]
        for indices in (
            order,
            order.astype("u1"),
            order.astype(">i4"),
            array.array("q", order),
            list(order),
        ):
            remote.get_pages(
                copy := bytearray(200), page_bytes=1, source_pages=indices, target_pages=range(200)
            )
            self.assertEqual(copy, pattern(200)[::-1])
        for bad, code in (
            (order - 1, "OUT_OF_RANGE"),
            (order + 2**32, "OUT_OF_RANGE"),
            (order / 1, "INVALID_ARGUMENT"),
        ):
            with self.fails(code):
                remote.get_pages(copy, page_bytes=1, source_pages=bad, target_pages=order)

    def test_a_copy_within_one_region_reads_before_it_writes(self):
        remote = self.share(MIB)
        twin = self.peer.attach(self.node("return key"))
        remote.put_pages(twin, page_bytes=1, source_pages=[0, 1, 2], target_pages=[1, 2, 0])
        self.assertEqual(list(remote.buffer[:4]), [2, 0, 1, 3])
        remote.put(twin.buffer[3:-1], 4)
        self.assertEqual(digest(remote.buffer[4:]), digest(pattern(MIB)[3:-1]))

    def test_a_remote_subregion_ends_with_its_parent_and_not_the_other_way(self):
        remote = self.share(64)
        outer = remote.subregion(8, 32)
        inner, other = outer.subregion(8, 8), remote.subregion(0, 8)
        self.assertEqual((bytes(inner.buffer), inner.swap(4, 0)), (pattern(24)[16:], 0x17161514))
        with self.fails("OUT_OF_RANGE"):
            inner.put(b"x", 8)
        outer.detach()
        with self.fails("CLOSED"):
            inner.put(b"x")
        other.put(b"x")

    def test_a_subregion_has_its_own_keys_which_end_with_its_parent(self):
        region = self.peer.allocate(64)
        key = region.subregion(8, 16).subregion(4, 4).export()
        self.node(f"await (remote = await peer.attach('{key}')).put(Buffer.of(1, 2, 3, 4))")
        self.assertEqual((self.node("return remote.byteLength"), region.buffer[15]), (4, 4))
        part = region.subregion(0, 4)
        region.subregion(0, 8).free()
        region.free(timeout=PATIENCE)
        self.assertEqual(self.node("return codeOf(remote.put(Buffer.of(1)))"), "HAWSER_STALE_KEY")
        with self.fails("CLOSED"):
            part.export()

    def test_wait_until_sees_puts_atomics_and_plain_stores(self):
        region = self.peer.allocate(16)
        self.node(f"remote = await peer.attach('{region.export()}'); mapped = await remote.map()")
        for change, wanted, bits, word in [
            ("await remote.put(Int32Array.of(-5), 8)", ("<", 0), 32, -5),
            ("await remote.fetchAdd(8, 1)", (">", 2**32 - 5), 32, 2**32 - 4),
            ("mapped.view(BigInt64Array)[1] = 2n ** 40n", ("==", 2**40), 64, 2**40),
        ]:
            waiting = self.meanwhile(region.wait_until, 8, *wanted, bits=bits, timeout=PATIENCE)
            self.node(change)
            self.assertEqual(waiting.result(), word)
        for code, arguments in [
            ("TIMEOUT", (0, "!=", 0)),
            ("INVALID_ARGUMENT", (0, "=", 0)),
            ("INVALID_ARGUMENT", (1, "==", 0)),
            ("OUT_OF_RANGE", (16, "==", 0)),
        ]:
            with self.fails(code):
                region.wait_until(*arguments, timeout=0.001)
        waiting = self.meanwhile(region.wait_until, 0, "!=", 0)
        region.free()
        self.assertEqual(waiting.exception(PATIENCE).code, "HAWSER_CLOSED")


class Atomics(WithNode):
    needs_libatomic = unittest.skipUnless(_atomics.available(), "needs libatomic")

    @needs_libatomic
    def test_those_on_mapped_memory_do_not_need_the_owner(self):
        remote = self.share(8)
        self.node.child.send_signal(signal.SIGSTOP)
        self.addCleanup(self.node.child.send_signal, signal.SIGCONT)
        os.waitpid(self.node.child.pid, os.WUNTRACED)
        remote.swap(0, 5, bits=64, timeout=0)
        self.assertEqual(remote.compare_swap(0, 5, 6, bits=64, timeout=0), 5)

    @needs_libatomic
    def test_none_is_lost_among_mappings_and_requests(self):
        region = self.peer.allocate(8)
        key, context, count = region.export(), self.peer.context, 2000
        with over_tcp():
            far = self.open().connect(context.listen(host="127.0.0.1", port=0).address)
        remotes = far.attach(key), self.open().connect(context.address).attach(key)
        self.assertEqual([each.transport for each in remotes], ["control", "shm"])
        self.node(f"words = (await (await peer.attach('{key}')).map()).view(Int32Array)")
        self.node.start(
            "let n = 0; for (; !Atomics.load(words, 1); n++) Atomics.add(words, 0, 1); return n"
        )
        region.wait_until(0, "!=", 0, timeout=PATIENCE)
        for _ in range(count):
            for remote in remotes:
                remote.fetch_add(0, 1)
        remotes[1].swap(4, 1)
        total = (self.node.result() + 2 * count) % 2**32
        self.assertEqual(int.from_bytes(region.buffer[:4], "little"), total)

    def test_without_libatomic_they_go_to_the_owner_with_a_warning(self):
        remote = self.share(4)
        with (
            mock.patch.object(_atomics, "_library", lambda: None),
            self.assertWarnsRegex(RuntimeWarning, "libatomic"),
        ):
            self.assertEqual([remote.swap(0, 7), remote.fetch_add(0, 1)], [0x03020100, 7])


class BetweenPythons(AgainstAModel):
    def test_pages_and_ranges_go_by_a_mapping_and_over_tcp(self):
        for tcp in (False, True):
            near, far = self.pair(tcp)
            far.context.publish("cache", far.allocate(3 * MIB), access="read-write")
            remote, local = near.attach(name="cache"), bytearray(pattern(3 * MIB))
            self.assertEqual(remote.transport, "control" if tcp else "shm")
            self.compare(remote, local, local.copy)

    def test_long_messages_cross(self):
        for tcp in (False, True):
            ends = self.pair(tcp)
            sending = [
                self.meanwhile(end.send, pattern(21 * MIB), timeout=PATIENCE) for end in ends
            ]
            for end, sent in zip(ends[::-1], sending, strict=True):
                self.assertEqual(
                    digest(end.receive(timeout=PATIENCE).data), digest(pattern(21 * MIB))
                )
                sent.result()


class GivingUp(Case):
    def setUp(self):
        self.node = self.own(Node())
        self.peer = self.meet(self.node)
        key = self.node("return (region = context.register(pattern(32 << 20))).export()")
        self.remote = self.peer.attach(key)

    def time_out(self, call, *arguments):
        self.node.child.send_signal(signal.SIGSTOP)
        os.waitpid(self.node.child.pid, os.WUNTRACED)
        with self.fails("TIMEOUT"):
            call(*arguments, timeout=0.01)

    def resume(self):
        self.node.child.send_signal(signal.SIGCONT)
        self.peer.flush(timeout=PATIENCE)

    def test_a_put_that_times_out_sends_none_of_its_sources_later_bytes_and_keeps_the_peer(self):
        source = bytearray(b"\xfe" * (32 * MIB))
        self.time_out(self.remote.put, source)
        source[:] = b"\xff" * len(source)
        self.resume()
        self.assertEqual(
            self.node("return [region.bytes[0], region.bytes.indexOf(255)]"), [254, -1]
        )

    def test_a_get_that_times_out_writes_nothing_later(self):
        target = bytearray(32 * MIB)
        self.time_out(self.remote.get, target)
        self.resume()
        self.remote.get(other := bytearray(MIB), timeout=PATIENCE)
        self.assertEqual((target.count(0), other), (len(target), pattern(MIB)))

    def test_gets_that_are_given_up_at_any_moment_spoil_no_other(self):
        dice, kept = random.Random(1), []
        for _ in range(20):
            target = bytearray(8 * MIB)
            try:
                self.remote.get(target, timeout=dice.random() / 500)
            except TimeoutError:
                kept.append((target, digest(target)))
            self.remote.get(other := bytearray(MIB), 251, timeout=PATIENCE)
            self.assertTrue(other == pattern(MIB))
        self.assertTrue(all(digest(target) == before for target, before in kept))


class ReplyArea(WithNode):
    def test_long_local_gets_spare_the_socket_and_threads_get_their_own_bytes(self):
        near, far = self.pair()
        key = self.node("return context.register(pattern(9 << 20)).export()")
        for remote in (
            self.peer.attach(key),
            near.attach(far.export(pattern(9 * MIB), access="read")),
        ):
            copies = [bytearray(size) for size in (8 * MIB, 8 * MIB + 1, 300_000, 20_000)]
            remote.get(copies[0])
            with mock.patch.object(
                remote._connection.link.parser, "place", side_effect=AssertionError
            ):
                remote.get(copies[0])
            gets = [self.meanwhile(remote.get, copy, at) for at, copy in enumerate(copies)]
            for at, copy in enumerate(copies):
                gets[at].result(PATIENCE)
                self.assertTrue(copy == pattern(at + len(copy))[at:])

    def test_a_peer_without_the_feature_gets_its_replies_by_the_socket(self):
        with mock.patch("hawser._meeting.proof.FEATURES", []):
            peer = self.meet(self.node)
        remote = peer.attach(self.node("return context.register(pattern(30e6)).export()"))
        remote.get(copy := bytearray(30_000_000))
        self.assertTrue(copy == pattern(30_000_000) and peer._connection.requests.area is None)

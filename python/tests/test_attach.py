"""Python on Node's memory."""

import gc
import itertools
import resource
import time
from concurrent.futures import ThreadPoolExecutor

from rig import (
    MIB,
    PATIENCE,
    WithNode,
    digest,
    eventually,
    needs_numpy,
    np,
    over_tcp,
    pattern,
    segments,
)


class Attach(WithNode):
    @needs_numpy
    def test_numpy_works_in_place(self):
        remote = self.share(MIB)
        self.assertEqual(
            (remote.memory, remote.byte_length, remote.transport), ("host", MIB, "shm")
        )
        array = np.frombuffer(remote.buffer, np.float32)
        self.node("region.view(Float32Array).fill(1.5)")
        array *= 2
        self.assertEqual(self.node("return [...new Set(region.view(Float32Array))]"), [3])
        np.asarray(remote.view(np.int16, 8, (2, 3)))[1, 2] = -7
        self.assertEqual(self.node("return region.view(Int16Array)[9]"), -7)

    def test_a_subregion_shows_only_its_part(self):
        self.share(10_000)
        for offset, size in ((5003, 100), (10_000, 0)):
            key = self.node(f"return region.subregion({offset}, {size}).export()")
            self.assertEqual(self.peer.attach(key.encode()).buffer, pattern(10_000)[offset:][:size])
        self.assertEqual(self.share(0).buffer, b"")

    def test_offsets_pass_4_gib(self):
        key = self.node("return (region = context.allocate(2 ** 32 + 4096)).export()")
        self.peer.attach(key).put(b"\x2a", 2**32 + 5)
        self.assertEqual(self.node("return region.view(Uint8Array, 2 ** 32 + 5, 1)[0]"), 42)

    def test_put_and_get_reach_mapped_and_registered_memory(self):
        makers = {"shm": "allocate(6e6)", "control": "register(Buffer.alloc(6e6))"}
        for transport, make in makers.items():
            remote = self.peer.attach(self.node(f"return (region = context.{make}).export()"))
            self.assertEqual(remote.transport, transport)
            self.node("changed = region.waitUntil(12, '!=', 0)")
            remote.put(pattern(5 * MIB), 11)
            seen = self.node(
                "await changed; return digest(region.bytes.subarray(11, 11 + 5 * 2**20))"
            )
            copy = bytearray(5 * MIB)
            remote.get(copy, 11)
            self.assertEqual([seen, digest(copy)], [digest(pattern(5 * MIB))] * 2)
            with self.fails("OUT_OF_RANGE"):
                remote.put(b"ab", 5_999_999)
        with self.fails("UNSUPPORTED", "registered it"):
            remote.buffer  # noqa: B018

    def test_atomics_give_the_old_word(self):
        remote = self.share(16)
        for bits in (32, 64):
            remote.swap(8, -2, bits=bits)
            olds = [
                remote.fetch_add(8, 14, bits=bits),
                remote.fetch_and(8, 6, bits=bits),
                remote.fetch_or(8, 5, bits=bits),
                remote.fetch_xor(8, 3, bits=bits),
                remote.compare_swap(8, 0, 9, bits=bits),
                remote.compare_swap(8, 6, 9, bits=bits),
            ]
            self.assertEqual([*olds, remote.buffer[8]], [-2, 12, 4, 5, 6, 6, 9])
        with self.fails("INVALID_ARGUMENT"):
            remote.fetch_add(0, 2**32)

    def test_a_read_only_key_follows_the_owner_and_cannot_write(self):
        remote = self.share(8, access="read")
        self.node("region.bytes[0] = 99")
        self.assertEqual((remote.buffer[0], remote.buffer.readonly), (99, True))
        for write in (lambda: remote.put(b"x"), lambda: remote.fetch_add(0, 1)):
            with self.fails("ACCESS_DENIED"):
                write()

    def test_after_a_revoke_stores_through_old_views_stay_private(self):
        remote = self.share(8)
        view = remote.buffer
        self.node("await region.revoke(key)")
        view[1] = 200
        self.assertEqual((view[1], self.node("return region.bytes[1]")), (200, 1))
        self.assertTrue(remote.revoked)
        key = self.node("return key")
        for use in (lambda: remote.buffer, lambda: remote.put(b"x"), lambda: self.peer.attach(key)):
            with self.fails("STALE_KEY"):
                use()

    def test_a_view_outlives_its_region_its_detach_and_its_peer(self):
        with self.share(MIB) as remote:
            view = remote.buffer
        with self.fails("CLOSED"):
            remote.get(bytearray(1))
        del remote
        gc.collect()
        view[0] = 0xEE
        self.assertEqual(self.node("return region.bytes[0]"), 0xEE)
        self.node("await region.free(); context.allocate(2 ** 20).bytes.fill(1)")
        self.peer.close()
        self.assertEqual(digest(view[1:]), digest(pattern(MIB)[1:]))

    def test_the_last_view_gives_the_memory_back_on_both_sides(self):
        gc.collect()
        remote = self.share(MIB)
        self.node("await region.free()")
        time.sleep(0.1)
        ours, theirs = segments(), segments(self.node.child.pid)
        remote.detach()
        eventually(lambda: segments() < ours and segments(self.node.child.pid) < theirs)

    def slot_of_a_full_pool(self, peer):
        key = self.node(f"""
            pool = context.pool({MIB});
            return (region = await pool.acquire({MIB})).export();
        """)
        return peer.attach(key)

    def refill_the_pool(self):
        self.node(f"(await pool.acquire({MIB}, {{ timeout: {PATIENCE * 500} }})).bytes.fill(9)")

    def test_a_remote_region_does_not_keep_a_freed_part_of_a_pool(self):
        port = self.node("return (await context.listen({ host: '127.0.0.1', port: 0 })).address")
        with over_tcp():
            far = self.meet(self.node, address=port)
        for transport, peer in {"shm": self.peer, "control": far}.items():
            with self.subTest(transport):
                remote = self.slot_of_a_full_pool(peer)
                part = remote.subregion(8, 8)
                self.assertEqual(remote.transport, transport)
                self.node("await region.free()")
                self.refill_the_pool()
                for each in (remote, part):
                    with self.fails("STALE_KEY"):
                        each.get(bytearray(8))

    def test_a_view_keeps_a_freed_part_of_a_pool_from_being_used_again(self):
        remote = self.slot_of_a_full_pool(self.peer)
        view = remote.buffer
        self.node("await region.free()")
        eventually(lambda: remote.revoked)
        self.peer.flush()
        code = self.node(f"return codeOf(pool.acquire({MIB}, {{ timeout: 200 }}))")
        self.assertEqual((code, view[0]), ("HAWSER_TIMEOUT", 0))
        del view
        self.refill_the_pool()

    def test_keys_of_others_are_refused(self):
        with self.fails("STALE_KEY", "another context"):
            self.peer.attach(self.peer.allocate(1).export())
        with self.fails("INVALID_ARGUMENT", "Expected a Hawser key"):
            self.peer.attach(self.node("return context.address"))

    @needs_numpy
    def test_dlpack_holds_the_mapping_for_as_long_as_it_is_borrowed(self):
        remote = self.share(4096)
        array = np.from_dlpack(remote.view("uint8", 2, (2, 3)))
        remote.__dlpack__()  # Nobody takes this one.
        with self.assertRaises(IndexError):
            np.from_dlpack(remote)[4096]
        remote.detach()
        time.sleep(0.5)
        self.node("region.bytes[7] = 70")
        self.assertEqual(array.tolist(), [[2, 3, 4], [5, 6, 70]])
        before = segments()
        del array
        eventually(lambda: segments() < before)

    def test_a_view_must_fit_and_be_aligned(self):
        remote = self.share(16)
        with self.fails("OUT_OF_RANGE"):
            remote.view("float32", 4, (2, 2))
        with self.fails("INVALID_ARGUMENT", "multiple of 4"):
            remote.view("float32", 2)
        with self.fails("INVALID_ARGUMENT", "element type"):
            remote.view("float128")
        self.assertFalse(hasattr(remote, "__cuda_array_interface__"))

    def test_nothing_lands_after_a_revoke_though_a_thread_keeps_putting(self):
        remote = self.share(4 * MIB)

        def keep_putting():
            for value in itertools.cycle((b"\1", b"\2")):
                remote.put(value * (4 * MIB))

        with ThreadPoolExecutor() as pool:
            putting = pool.submit(keep_putting)
            self.node("""
                await region.waitUntil(0, '==', 0x02020202);
                await region.revoke(key);
                region.bytes.fill(0);
            """)
            self.assertEqual(putting.exception().code, "HAWSER_STALE_KEY")
        self.assertEqual(self.node("return digest(region.bytes)"), digest(bytes(4 * MIB)))

    def test_running_out_of_descriptors_is_named_and_passes(self):
        key = self.node("return context.allocate(8).export()")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
        try:
            for call in (lambda: self.peer.attach(key), lambda: self.peer.allocate(8)):
                with self.fails("NO_RESOURCE", "ulimit -n"):
                    call()
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        self.assertEqual(self.peer.attach(key).buffer, bytes(8))

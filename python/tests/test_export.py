"""Node on Python's memory."""

import gc
import weakref

import hawser
from rig import MIB, PATIENCE, WithNode, digest, eventually, needs_numpy, np, pattern


class Export(WithNode):
    def attach(self, key):
        return self.node(f"return (remote = await peer.attach('{key}')).transport")

    def test_node_maps_an_allocated_region(self):
        region = self.peer.allocate(MIB)
        self.assertEqual(self.attach(region.export()), "shm")
        self.node("mapped = await remote.map(); mapped.bytes.set(pattern(2 ** 20))")
        self.assertEqual(digest(region.buffer), digest(pattern(MIB)))
        region.buffer[5] = 77
        self.assertEqual(self.node("return mapped.bytes[5]"), 77)

    @needs_numpy
    def test_an_array_inside_a_region_is_mapped_too(self):
        array = np.frombuffer(self.peer.allocate(4096).buffer, np.int32)[100:103]
        self.attach(self.peer.export(array))
        self.node("(await remote.map()).view(Int32Array).fill(9)")
        self.assertEqual(array.base[99:104].tolist(), [0, 9, 9, 9, 0])

    def test_a_free_stops_node_and_leaves_views_safe(self):
        region = self.peer.allocate(8)
        view, key = region.buffer, region.export()
        self.attach(key)
        self.node("mapped = await remote.map()")
        region.free(timeout=PATIENCE)
        code = self.node("mapped.bytes[0] = 1; return codeOf(remote.put(Buffer.of(1)))")
        self.assertEqual((code, bytes(view)), ("HAWSER_STALE_KEY", bytes(8)))
        self.assertEqual(self.node(f"return codeOf(peer.attach('{key}'))"), "HAWSER_STALE_KEY")
        with self.fails("CLOSED"):
            region.export()
        region.free()

    def test_a_revoke_takes_back_one_key_only(self):
        region = self.peer.allocate(8)
        first, second = region.export(), region.export(access="read")
        self.attach(first)
        with self.fails("INVALID_ARGUMENT"):
            self.peer.allocate(1).revoke(first)
        region.revoke(first, timeout=PATIENCE)
        self.node("await remote.revoked")
        self.attach(second)
        self.assertEqual(
            self.node("return codeOf(remote.put(Buffer.of(1)))"), "HAWSER_ACCESS_DENIED"
        )

    def test_an_exported_buffer_is_held_until_it_is_revoked(self):
        class Watched(bytearray):
            pass

        data = Watched(pattern(MIB))
        alive, key = weakref.ref(data), self.peer.export(data)
        del data
        gc.collect()
        self.attach(key)
        seen = self.node("await remote.get(copy = Buffer.alloc(2 ** 20)); return digest(copy)")
        self.assertEqual(seen, digest(pattern(MIB)))
        self.peer.revoke(key, timeout=PATIENCE)
        eventually(lambda: alive() is None)

    def test_a_key_serves_later_peers_of_its_context(self):
        with hawser.open() as context:
            region = context.allocate(1)
            key = region.export()
            for count in (1, 2):
                with context.connect(self.node("return context.address")):
                    self.node("peer = await context.accept()")
                    self.attach(key)
                    self.node("(await remote.map()).bytes[0]++")
                self.assertEqual(region.buffer[0], count)

    def test_bad_arguments_are_named(self):
        with self.fails("INVALID_ARGUMENT", "access='read'"):
            self.peer.export(b"fixed")
        with self.fails("INVALID_ARGUMENT", "access must"):
            self.peer.export(bytearray(1), access="write")
        with self.fails("INVALID_ARGUMENT", "byte_length"):
            self.peer.allocate(-1)
        with self.fails("NO_RESOURCE", "Ask for less"):
            self.peer.allocate(2**50)


class ExportByRequests(WithNode):
    options = {"transports": "tcp"}  # noqa: RUF012

    def test_python_serves_put_get_pages_and_atomics(self):
        data = bytearray(2 * MIB)
        olds = self.node(f"""
            remote = await peer.attach('{self.peer.export(data)}');
            await remote.put(pattern(2 ** 21));
            const pages = {{ pageBytes: 4, from: Uint32Array.of(9, 3), to: Uint32Array.of(1, 0) }};
            await remote.getPages(got = Buffer.alloc(8), pages);
            await remote.putPages(pattern(40), pages);
            await remote.swap(16, -2n);
            return [
              await remote.fetchAdd(16, 14n), await remote.fetchAnd(16, 6),
              await remote.fetchOr(16, 5),
              await remote.fetchXor(16, 3), await remote.compareSwap(16, 0, 9),
              await remote.compareSwap(16, 6, 9),
            ].map(Number);
        """)
        self.assertEqual([*olds, data[16]], [-2, 12, 4, 5, 6, 6, 9])
        pages = [12, 13, 14, 15, 36, 37, 38, 39]
        self.assertEqual([self.node("return [...got]"), list(data[:8])], [pages, pages])
        self.assertEqual(digest(data[24:]), digest(pattern(2 * MIB)[24:]))

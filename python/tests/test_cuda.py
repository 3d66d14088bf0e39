import ctypes
import gc
import tempfile
import weakref
from pathlib import Path

from foreign import CHUNK, ENV, ON_GPU, Tensor, TorchBytes, WithCuda, address_of
from rig import MIB, PATIENCE, Node, digest, eventually, pattern


class Cuda(WithCuda):
    def read_in_node(self, key):
        return self.node(f"""
            remote = await peer.attach('{key}');
            const copy = Buffer.alloc(remote.byteLength);
            await remote.get(copy);
            return [remote.transport, digest(copy)];
        """)

    def test_nodes_memory_is_used_in_place(self):
        self.share(MIB, ON_GPU)
        remote = self.peer.attach(self.node("return region.subregion(512, 4096).export()"))
        self.assertEqual((remote.memory, remote.transport), ("cuda:0", "cuda-ipc"))
        self.assertEqual(self.cuda.read(address_of(remote), 4096), pattern(4608)[512:])
        window = remote.view("float32", 8, (2, 3))
        interface = window.__cuda_array_interface__
        self.assertEqual((interface["shape"], interface["typestr"]), ((2, 3), "<f4"))
        self.cuda.fill(address_of(window), 200, 1)
        seen = self.node("await region.read(copy = Buffer.alloc(3), 519); return [...copy]")
        self.assertEqual(seen, [17, 200, 19])
        with self.fails("UNSUPPORTED", "torch.as_tensor"):
            remote.buffer  # noqa: B018

    def test_dlpack_names_the_gpu_and_the_type(self):
        window = self.share(64, ON_GPU).view("bfloat16", 16)
        self.assertEqual(window.__dlpack_device__(), (2, 0))
        capsule, api = window.__dlpack__(stream=1), ctypes.PyDLL(None)
        api.PyCapsule_GetPointer.restype = ctypes.c_void_p
        tensor = ctypes.string_at(
            api.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor"), 24
        )
        self.assertEqual(tensor[8:].hex(" ", 4), "02000000 00000000 01000000 04100100")
        self.assertEqual(self.cuda.read(int.from_bytes(tensor[:8], "little"), 2), b"\x10\x11")

    def test_what_was_lent_stays_mapped_past_a_free_and_then_goes(self):
        remote = self.share(4 * MIB, ON_GPU)
        address = address_of(remote)
        self.node("await region.free()")
        remote.detach()
        self.share(4 * MIB, ON_GPU).put(bytes(4 * MIB))
        self.assertEqual(self.cuda.read(address, 300), pattern(300))
        del remote
        eventually(lambda: not self.cuda.is_mapped(address))

    def test_a_view_outlives_its_owner(self):
        node = self.own(Node(env=ENV))
        peer = self.meet(node)
        key = node(
            f"await (r = context.allocate(99, {ON_GPU})).write(pattern(99)); return r.export()"
        )
        window = peer.attach(key).view()
        node.kill()
        self.assertEqual(peer.wait_closed(timeout=PATIENCE).code, "HAWSER_PEER_LOST")
        self.assertEqual(self.cuda.read(address_of(window), 99), pattern(99))

    def test_put_and_get_between_every_pair_of_kinds(self):
        size = 5 * MIB
        local = Tensor(self.cuda.allocate(size), size)
        for options in (ON_GPU, "{}"):
            remote, copy = self.share(size + 251, options), bytearray(size)
            remote.get(local, 251)
            remote.put(bytes(size), 0)
            remote.put(local, 1)
            remote.get(copy, 0)
            self.assertEqual(digest(copy), digest(b"\0" + pattern(size - 1)))

    def test_vmm_memory_goes_to_and_from_another_gpu(self):
        if self.cuda.ask("cuDeviceGetCount") < 2:
            self.skipTest("needs two GPUs")
        chunks = Tensor(self.cuda.map_chunks(1), MIB)
        remote, copy = self.share(2 * MIB, "{ memory: 'cuda:1' }"), bytearray(MIB)
        remote.get(chunks, 0)
        remote.put(chunks, MIB - 5)
        remote.get(copy, MIB - 5)
        self.assertEqual(digest(copy), digest(pattern(MIB)))

    def test_a_tensor_lives_until_node_has_unmapped_its_block(self):
        tensor = Tensor(self.cuda.allocate(4 * MIB), 8)
        key, alive = self.peer.export(tensor), weakref.ref(tensor)
        self.read_in_node(key)
        del tensor
        # Node lets go of the key, and then stays too busy to hear that it should unmap.
        with tempfile.TemporaryDirectory() as folder:
            gate = Path(folder, "gate")
            self.node.start(f"""
                const {{ existsSync }} = process.getBuiltinModule('node:fs');
                await remote.detach();
                while (!existsSync('{gate}'));
            """)
            self.peer.revoke(key)
            gc.collect()
            held = alive() is not None
            gate.touch()
            self.node.result()
        self.assertTrue(held)
        eventually(lambda: gc.collect() >= 0 and alive() is None)

    def test_a_read_only_key_gives_copies_and_no_view(self):
        remote, copy = self.share(8, ON_GPU, access="read"), bytearray(8)
        remote.get(copy)
        self.assertEqual(copy, pattern(8))
        with self.fails("UNSUPPORTED", "read-write key"):
            remote.view()

    def test_node_reaches_a_tensor_inside_a_block_once_queued_work_is_done(self):
        block = self.cuda.allocate(4 * MIB)
        for value, stream in ((1, None), (2, self.cuda.stream)):
            self.cuda.fill(block, 0, 4 * MIB)
            self.cuda.queue_fill(block + 777, value, 5000)
            key = self.peer.export(Tensor(block + 777, 50, 100), stream=stream)
            self.assertEqual(self.read_in_node(key), ["cuda-ipc", digest(bytes([value]) * 5000)])
        self.node("await remote.put(Buffer.of(9), 4999); await peer.flush()")
        self.assertEqual(self.cuda.read(block + 777 + 4998, 3), b"\2\x09\0")

    def test_node_reaches_tensors_that_span_and_share_vmm_chunks(self):
        base = self.cuda.map_chunks(70)
        for index in range(70):
            self.cuda.fill(base + index * CHUNK, index, CHUNK)
        everything = self.peer.export(Tensor(base + CHUNK - 1, 68 * CHUNK + 2))
        self.node(f"all = await peer.attach('{everything}')")
        straddling = self.peer.export(Tensor(base + 3 * CHUNK - 2, 4))
        self.assertEqual(self.read_in_node(straddling), ["cuda-ipc", digest(b"\2\2\3\3")])
        last = self.node(
            "await all.get(copy = Buffer.alloc(2), all.byteLength - 2); return [...copy]"
        )
        self.assertEqual(last, [68, 69])

    def test_node_unmaps_a_block_with_its_last_key(self):
        mapped = "return context.stats().transports['cuda-ipc'].counters.mappedBytes"
        eventually(lambda: not self.node(mapped))
        block = self.cuda.allocate(4 * MIB)
        keys = [self.peer.export(Tensor(block + offset, 8)) for offset in (0, 8)]
        for key in keys:
            self.read_in_node(key)
        self.peer.revoke(keys[0])
        self.node("await remote.get(Buffer.alloc(8))")
        self.assertEqual(self.node(mapped), 4 * MIB)
        self.peer.revoke(keys[1])
        eventually(lambda: self.node(mapped) == 0)

    def test_memory_that_cannot_be_shared_is_staged_with_a_warning(self):
        base = self.cuda.map_chunks(1, shareable=False)
        self.cuda.fill(base, 5, CHUNK)
        key = self.peer.export(Tensor(base, MIB))
        self.assertEqual(self.read_in_node(key), ["control", digest(b"\5" * MIB)])
        self.assertIn("neither by descriptor", self.node("return warnings.join()"))

    def test_messages_leave_from_and_land_in_gpu_memory(self):
        local = Tensor(self.cuda.allocate(5 * MIB), 5 * MIB)
        self.share(5 * MIB, ON_GPU)
        self.node.start("await peer.send(region); await peer.send(region)")
        self.assertIs(self.peer.receive(into=local, timeout=PATIENCE).data, local)
        self.assertEqual(digest(self.peer.receive().data), digest(pattern(5 * MIB)))
        self.node.result()
        self.node.start("return digest((await peer.receive()).data)")
        self.peer.send(local)
        self.assertEqual(self.node.result(), digest(pattern(5 * MIB)))

    def test_a_scattered_tensor_is_gathered_after_queued_work_and_read_after_that(self):
        remote, block = self.share(64), self.cuda.allocate(64)
        for value, stream in ((1, self.cuda.stream), (2, None)):
            self.cuda.queue_fill(block, value, 64)
            remote.put(TorchBytes(self.cuda, block, 64, scattered=True), stream=stream)
            self.assertEqual(bytes(remote.buffer), bytes([value]) * 64)

    def test_the_given_stream_is_waited_for_with_pinned_host_memory_too(self):
        remote, block = self.share(64), self.cuda.allocate(64)
        pinned = self.cuda.ask("cuMemHostAlloc", 64, 3)
        view = memoryview((ctypes.c_ubyte * 64).from_address(pinned)).cast("B")
        for value, source in ((1, view), (2, view[::2])):
            self.cuda.queue_fill(block, value, 64)
            self.cuda.call("cuMemcpyAsync", pinned, block, 64, self.cuda.stream)
            remote.put(source, stream=self.cuda.stream)
            self.assertEqual(bytes(remote.buffer[:32]), bytes([value]) * 32)

    def test_bad_tensors_are_named(self):
        with self.fails("INVALID_ARGUMENT", "not contiguous"):
            self.peer.export(Tensor(self.cuda.allocate(64), 4, 4, strides=(1, 4)))
        with self.fails("INVALID_ARGUMENT", "No GPU has memory"):
            self.peer.export(Tensor(4096, 4))

"""Pages and ranges with CUDA memory, on the real driver or else the fake one."""

import ctypes
import subprocess
import threading
import unittest
from collections import Counter
from unittest import mock

from foreign import HAS_GPU, ON_GPU, Tensor, WithCuda, address_of
from hawser._cuda import copying, driver, kernel, pinning
from rig import MIB, PATIENCE, ROOT, eventually, pattern
from test_pages import AgainstAModel

SIZE = 2 * MIB
TWO_PAGES = {"page_bytes": 1 << 16, "source_pages": [1, 0], "target_pages": [0, 1]}
SWAPPED = pattern(2 << 16)[1 << 16 :] + pattern(1 << 16)


class Kernel(unittest.TestCase):
    def test_it_is_nodes(self):
        check = ["node", ROOT / "scripts/generate-kernel.js", "--check"]
        self.assertEqual(subprocess.run(check, capture_output=True).stderr, b"")


class GpuPages(WithCuda, AgainstAModel):
    def tensor(self, size=SIZE):
        """Gives it, and a function that reads it."""
        address = self.cuda.allocate(size)
        self.cuda.fill(address, 3, size)
        return Tensor(address, size), lambda: self.cuda.read(address, size)

    def spy(self, failing=""):
        """Counts the driver's calls, and keeps the last arguments of each."""
        self.counts, self.arguments, find = Counter(), {}, driver._function

        def function(name):
            def call(*arguments):
                self.counts[name] += 1
                self.arguments[name] = arguments
                return 1 if name == failing else find(name)(*arguments)

            return call

        return mock.patch.object(driver, "_function", function)

    def test_every_pair_of_places_agrees_with_a_model(self):
        region, plain = self.peer.allocate(SIZE), bytearray(SIZE)
        for options, local, read in [
            (ON_GPU, *self.tensor()),
            ("{}", *self.tensor()),
            (ON_GPU, region, lambda: bytes(region.buffer)),
            (ON_GPU, plain, plain.copy),
        ]:
            self.compare(self.share(SIZE + 5, options).subregion(5, SIZE), local, read, 16)

    def test_so_do_requests_with_gpu_memory_at_both_ends(self):
        near, far = self.pair(tcp=True)
        self.compare(near.attach(far.export(self.tensor()[0])), *self.tensor(), 16)

    def test_a_slow_gpu_holds_up_no_call_of_its_owner_and_gives_no_revoked_bytes(self):
        near, far = self.pair(tcp=True)
        key, begun, go_on = far.export(self.tensor()[0]), threading.Event(), threading.Event()
        remote = near.attach(key)
        with mock.patch("hawser._responder.copy", lambda *_: (begun.set(), go_on.wait(PATIENCE))):
            getting = self.meanwhile(remote.get, bytearray(8))
            self.assertTrue(begun.wait(PATIENCE))
            with self.fails("TIMEOUT"):
                far.revoke(key, timeout=0)
            go_on.set()
            self.assertEqual(getting.exception(PATIENCE).code, "HAWSER_STALE_KEY")

    def test_so_does_a_python_process_that_owns_a_tensor(self):
        owner = self.python(
            f"""if True:
            import sys; sys.path.insert(0, {str(ROOT / "python/tests")!r})
            import foreign, hawser
            context = hawser.open()
            cuda = foreign.Driver()
            for name, block in (("ipc", cuda.allocate(2 * {SIZE})), ("vmm", cuda.map_chunks(2))):
                context.publish(name, foreign.Tensor(block + 512, {SIZE}), access="read-write")
            print(context.address)
            context.accept().wait_closed()
            """
        )
        peer = self.open().connect(owner.hear(), timeout=PATIENCE)
        for remote in (peer.attach(name="ipc"), peer.attach(name="vmm")):
            self.assertEqual(remote.transport, "cuda-ipc")
            self.compare(remote, *self.tensor(), 12, stream=self.cuda.stream)

    def test_so_does_another_gpu(self):
        if self.cuda.ask("cuDeviceGetCount") < 2:
            self.skipTest("needs two GPUs")
        with self.spy():
            self.compare(self.share(SIZE, "{ memory: 'cuda:1' }"), *self.tensor(), 16)
        self.assertGreater(self.counts["cuLaunchKernel"], 0)
        remote, (local, read) = self.share(SIZE, "{ memory: 'cuda:1' }"), self.tensor(2 << 16)
        with (
            self.spy("cuIpcOpenMemHandle_v2"),
            self.assertWarnsRegex(RuntimeWarning, "no peer access"),
        ):
            remote.get_pages(local, **TWO_PAGES)
        self.assertEqual(read(), SWAPPED)

    def test_pages_are_one_launch_on_the_callers_stream_behind_its_work(self):
        remote, address = self.share(SIZE, ON_GPU), self.cuda.allocate(SIZE)
        every = {"page_bytes": 512, "source_pages": range(4096), "target_pages": range(4096)}
        self.cuda.queue_fill(address, 9, SIZE)
        with self.spy():
            remote.put_pages(Tensor(address, SIZE), **every, stream=self.cuda.stream)
        self.assertEqual((self.counts["cuLaunchKernel"], self.counts["cuCtxSynchronize"]), (1, 0))
        self.assertEqual(self.arguments["cuLaunchKernel"][8], self.cuda.stream)
        remote.get(seen := bytearray(SIZE), stream=0)
        self.assertEqual(set(seen), {9})

    def test_more_pages_than_one_launch_takes(self):
        count = 40_000
        remote, (local, read) = self.share(count, ON_GPU), self.tensor(count)
        backwards = range(count)[::-1]
        remote.get_pages(local, page_bytes=1, source_pages=backwards, target_pages=range(count))
        self.assertEqual(read(), pattern(count)[::-1])
        remote.put_ranges(
            local, source_offsets=range(count), target_offsets=range(count), lengths=[1] * count
        )
        remote.get(seen := bytearray(count))
        self.assertEqual(seen, pattern(count)[::-1])

    def test_host_regions_are_pinned_where_they_are_used_and_never_staged(self):
        size = 4 * pinning.UNIT_BYTES
        region, remote = self.peer.allocate(size), self.share(size, ON_GPU)
        read_only, (local, read) = self.share(SIZE, access="read"), self.tensor(2 << 16)
        with self.spy(), mock.patch.object(copying._Lane, "stage", side_effect=AssertionError):
            remote.get_pages(region, **TWO_PAGES)
            self.assertIn(self.counts["cuMemHostRegister_v2"], (1, 2))
            self.assertEqual(region.buffer[: 2 << 16], SWAPPED)
            remote.get(region)
            self.assertTrue(region.buffer == pattern(size))
            read_only.get_pages(local, **TWO_PAGES)
            self.assertEqual(read(), SWAPPED)
            alias = region._memory().view.obj.keep.pinned
            region.free()
            eventually(lambda: alias not in pinning._aliases)

    def test_so_is_memory_that_another_library_pinned(self):
        pinned = (ctypes.c_ubyte * (2 << 16)).from_address(
            self.cuda.ask("cuMemHostAlloc", 2 << 16, 3)
        )
        remote = self.share(SIZE, ON_GPU)
        with mock.patch.object(copying._Lane, "stage", side_effect=AssertionError):
            remote.get_pages(pinned, **TWO_PAGES)
        self.assertEqual(bytes(pinned), SWAPPED)

    def test_a_view_of_a_revoked_mapping_stays_private(self):
        remote = self.share(SIZE, ON_GPU)
        host = self.share(SIZE)
        view = host.buffer
        host.put(self.tensor()[0])
        self.node("await region.revoke(key)")
        remote.get_pages(view, **TWO_PAGES)
        self.assertEqual((view[: 2 << 16], self.node("return region.bytes[1]")), (SWAPPED, 3))

    def test_what_the_driver_refuses_goes_a_slower_way_with_a_warning(self):
        for failing, words in (("cuMemHostRegister_v2", "staged"), ("cuModuleLoadData", "refuses")):
            region, remote = self.peer.allocate(SIZE), self.share(SIZE, ON_GPU)
            kernel.entries_on.cache_clear()
            self.addCleanup(kernel.entries_on.cache_clear)
            with (
                self.spy(failing),
                mock.patch.dict(copying._idle, clear=True),
                self.assertWarnsRegex(RuntimeWarning, words),
            ):
                remote.get_pages(region, **TWO_PAGES)
            self.assertEqual(region.buffer[: 2 << 16], SWAPPED)

    def test_wait_until_and_atomics_reach_a_gpus_word(self):
        region = self.peer.context.register(self.tensor(8)[0])
        self.node(f"remote = await peer.attach('{region.export()}')")
        waiting = self.meanwhile(region.wait_until, 4, "!=", 0x03030303, timeout=PATIENCE)
        self.node("await remote.fetchAdd(4, 1)")
        self.assertEqual(waiting.result(), 0x03030304)

    def view(self):
        """Gives a view that alone keeps its mapping, and its address."""
        with self.share(SIZE, ON_GPU) as remote:
            view = remote.view()
        return [view], address_of(view)

    @unittest.skipIf(HAS_GPU, "needs the fake driver: PyTorch's tests do it on a GPU")
    def test_a_dropped_view_spoils_no_capture_of_a_graph(self):
        held, address = self.view()
        self.cuda.call("cuStreamBeginCapture_v2", self.cuda.stream, 0)
        try:
            held.clear()
            eventually(lambda: not self.cuda.is_mapped(address))
        finally:
            self.cuda.call("cuStreamEndCapture", self.cuda.stream, ctypes.byref(ctypes.c_uint64()))

    @unittest.skipIf(HAS_GPU, "needs the fake driver, which aborts on a late kernel")
    def test_a_dropped_view_stays_mapped_for_queued_work_and_while_the_wait_for_that_fails(self):
        held, address = self.view()
        with self.spy("cuMemFree_v2"):
            self.cuda.queue_fill(address, 1, SIZE)
            held.clear()
            eventually(lambda: self.counts["cuMemFree_v2"] >= 2)
            self.assertTrue(self.cuda.is_mapped(address))
        eventually(lambda: not self.cuda.is_mapped(address))
        self.cuda.call("cuStreamSynchronize", self.cuda.stream)

"""The libraries that people use, where they are installed."""

import os
import subprocess
import sys
import time
import unittest
from functools import partial
from unittest import mock

from foreign import HAS_GPU, ON_GPU, Driver
from hawser._cuda import copying
from hawser._cuda.device import devices
from rig import HERE, MIB, WithNode, digest, eventually, optional, optional_torch, pattern

torch, pyarrow = optional_torch(), optional("pyarrow")
cupy = optional("cupy") if HAS_GPU else None
EXPANDABLE = "expandable_segments:True"


class Libraries(WithNode):
    def read_in_node(self, key, type="Float32Array"):
        """The transport, and the distinct values."""
        return self.node(f"""
            remote = await peer.attach('{key}');
            const copy = new {type}(new ArrayBuffer(remote.byteLength));
            await remote.get(copy);
            return [remote.transport, ...new Set(copy)];
        """)

    def last_float(self):
        return self.node("""
            await region.read(copy = new Float32Array(1), region.byteLength - 4);
            return copy[0];
        """)


class OnTheHost(Libraries):
    @unittest.skipUnless(pyarrow, "needs pyarrow")
    def test_pyarrow_works_in_place(self):
        buffer = pyarrow.py_buffer(self.share(16).buffer)
        column = pyarrow.Array.from_buffers(pyarrow.int32(), 4, [None, buffer])
        self.node("region.view(Int32Array).set([1, 2, 3, 4])")
        self.assertEqual(column.to_pylist(), [1, 2, 3, 4])

    @unittest.skipUnless(torch and torch.__version__ >= "2", "needs PyTorch 2")
    def test_cpu_tensors_go_both_ways(self):
        torch.from_dlpack(self.share(16).view(torch.float32)).fill_(2.5)
        self.assertEqual(self.last_float(), 2.5)
        tensor = torch.ones(100, dtype=torch.bfloat16, requires_grad=True)
        self.assertEqual(
            self.read_in_node(self.peer.export(tensor[10:]), "Uint16Array")[1:], [0x3F80]
        )
        self.peer.send(torch.arange(4, dtype=torch.uint8).view(2, 2).T)
        self.assertEqual(self.node("return [...(await peer.receive()).data]"), [0, 2, 1, 3])

    @unittest.skipUnless(torch, "needs PyTorch 2")
    def test_tensors_are_pages_and_their_indices(self):
        remote, target = self.share(200), torch.zeros(200, dtype=torch.uint8)
        for count in (3, 200):
            order = torch.arange(count)
            remote.get_pages(target, page_bytes=1, source_pages=order, target_pages=order.flip(0))
            self.assertEqual(target[:count].tolist(), order.flip(0).tolist())
            for bad in (order > 0, order / 1, order.bfloat16()):
                with self.fails("INVALID_ARGUMENT", "of integers"):
                    remote.get_pages(target, page_bytes=1, source_pages=bad, target_pages=order)


@unittest.skipUnless(torch and HAS_GPU, "needs PyTorch and a GPU")
class PyTorch(Libraries):
    def test_as_tensor_and_from_dlpack_work_in_place(self):
        remote = self.share(64 * MIB, ON_GPU)
        before = torch.cuda.memory_allocated()
        whole = torch.as_tensor(remote, device="cuda")
        halves = torch.from_dlpack(remote.view(torch.bfloat16, 0, (1024, 32 * 1024)))
        self.assertEqual(torch.cuda.memory_allocated(), before)
        self.assertEqual((whole.data_ptr(), halves.dtype), (halves.data_ptr(), torch.bfloat16))
        self.assertEqual(whole[:300].tolist(), list(pattern(300)))
        torch.as_tensor(remote.view("float32"), device="cuda").fill_(2.5)
        torch.cuda.synchronize()
        self.assertEqual(self.last_float(), 2.5)

    def test_tensors_outlive_a_free_and_then_give_the_memory_back(self):
        torch.ones(1, device="cuda").sum().item()
        remote = self.share(1024 * MIB, ON_GPU)
        tensors = [torch.as_tensor(remote, device="cuda"), torch.from_dlpack(remote)]
        self.node("await region.free()")
        del remote
        self.peer.close()
        time.sleep(0.5)
        self.assertEqual([each[:9].tolist() for each in tensors], [list(range(9))] * 2)
        free = torch.cuda.mem_get_info()[0]
        del tensors
        eventually(lambda: torch.cuda.mem_get_info()[0] > free + 900 * MIB)

    def test_node_reaches_tensors_anywhere_in_the_allocators_blocks(self):
        sizes = [3, 1000, 300_000, 3 * MIB, 30 * MIB]
        tensors = [torch.full((size,), float(size), device="cuda") for size in sizes]
        expandable = any(each["is_expandable"] for each in torch.cuda.memory_snapshot())
        self.assertEqual(expandable, os.environ.get("PYTORCH_CUDA_ALLOC_CONF") == EXPANDABLE)
        for size, tensor in zip(sizes, tensors, strict=True):
            self.assertEqual(self.read_in_node(self.peer.export(tensor[1:])), ["cuda-ipc", size])
            self.node(
                "await remote.put(Float32Array.of(-1), remote.byteLength - 4); await peer.flush()"
            )
            self.assertEqual(tensor[-2:].tolist(), [size, -1])

    def test_work_on_a_side_stream_is_waited_for(self):
        tensor, side = torch.zeros(MIB, device="cuda"), torch.cuda.Stream()
        self.read_in_node(self.peer.export(tensor))
        for value, stream in ((1, None), (2, side)):
            with torch.cuda.stream(side):
                tensor.fill_(-1)
                torch.cuda._sleep(1_000_000_000)
                tensor.fill_(value)
            self.assertFalse(side.query())
            key = self.peer.export(tensor, stream=stream)
            self.assertEqual(self.read_in_node(key), ["cuda-ipc", value])

    def test_pages_follow_a_side_stream_to_a_gpu_and_to_pinned_memory(self):
        remote, side = self.share(64 * MIB, ON_GPU), torch.cuda.Stream()
        order = torch.randperm(2048)
        pages = {"page_bytes": 32768, "source_pages": order, "target_pages": order.flip(0).cuda()}
        back = torch.zeros(2048, 8192, dtype=torch.int32).pin_memory()
        with torch.cuda.stream(side):
            source = torch.zeros(2048, 8192, dtype=torch.int32, device="cuda")
            torch.cuda._sleep(200_000_000)
            source.random_()
        remote.put_pages(source, **pages, stream=side)
        with mock.patch.object(copying._Lane, "stage", side_effect=AssertionError):
            remote.get_pages(back, **pages, stream=torch.cuda.current_stream())
        self.assertTrue(torch.equal(back, source.cpu()))

    def test_dlpack_copies_on_the_gpu_and_to_the_cpu(self):
        view = self.share(256, ON_GPU).view()
        copy = torch.from_dlpack(view.__dlpack__(copy=True)).add_(1)
        on_cpu = torch.from_dlpack(view.__dlpack__(dl_device=(1, 0)))
        self.assertEqual((copy.is_cuda, on_cpu.is_cuda), (True, False))
        self.assertEqual((copy[:2].tolist(), on_cpu[:2].tolist()), ([1, 2], [0, 1]))

    def borrow(self):
        """Gives a list with a tensor that alone keeps its mapping, and a test for that."""
        held, cuda = [torch.as_tensor(self.share(64 * MIB, ON_GPU), device="cuda")], Driver()
        self.addCleanup(cuda.close)
        return held, partial(cuda.is_mapped, held[0].data_ptr())

    def test_a_dropped_tensor_stays_mapped_for_its_queued_kernels(self):
        (held, is_mapped), side = self.borrow(), torch.cuda.Stream()
        held[0].fill_(1)
        torch.cuda.synchronize()
        with torch.cuda.stream(side):
            torch.cuda._sleep(1_000_000_000)
            held.pop().fill_(0)
        eventually(lambda: not is_mapped())
        self.assertTrue(side.query())
        self.assertEqual(self.last_float(), 0)

    def test_the_drivers_free_waits_for_every_stream_as_unmapping_assumes(self):
        cuda, side = Driver(), torch.cuda.Stream()
        self.addCleanup(cuda.close)
        token, _neighbour = cuda.allocate(1), cuda.allocate(1)
        with torch.cuda.stream(side):
            torch.cuda._sleep(500_000_000)
        with devices()[0].current():
            cuda.call("cuMemFree_v2", token)
        self.assertTrue(side.query())

    def test_a_dropped_tensor_spoils_no_capture_of_a_graph(self):
        (held, is_mapped), graph = self.borrow(), torch.cuda.CUDAGraph()
        count = torch.zeros(1, device="cuda").add_(1)
        with torch.cuda.graph(graph):
            count.add_(1)
            held.clear()
            eventually(lambda: not is_mapped())
        graph.replay()
        self.assertEqual(count.item(), 2)

    def test_a_revoked_tensor_goes_back_to_the_driver(self):
        key = self.peer.export(torch.ones(256 * MIB, device="cuda"))
        self.node(f"await (await peer.attach('{key}')).get(Buffer.alloc(4))")
        free = torch.cuda.mem_get_info()[0]
        self.peer.revoke(key)
        eventually(
            lambda: torch.cuda.empty_cache() or torch.cuda.mem_get_info()[0] > free + 900 * MIB
        )


@unittest.skipUnless(torch and HAS_GPU, "needs PyTorch and a GPU")
class ExpandableSegments(unittest.TestCase):
    def test_all_of_that_holds_with_expandable_segments(self):
        env = {"PYTORCH_CUDA_ALLOC_CONF": EXPANDABLE, "PYTHONPATH": str(HERE.parent / "src")}
        done = subprocess.run(
            [sys.executable, "-m", "unittest", "test_libraries.PyTorch"],
            cwd=HERE,
            env={**os.environ, **env},
            capture_output=True,
            text=True,
        )
        self.assertRegex(done.stderr, r"Ran [1-9].*\s+OK\s*$")


@unittest.skipUnless(cupy, "needs CuPy and a GPU")
class CuPy(Libraries):
    def test_arrays_go_both_ways_in_place(self):
        remote = self.share(MIB, ON_GPU)
        self.assertEqual(digest(cupy.asarray(remote).tobytes()), digest(pattern(MIB)))
        cupy.from_dlpack(remote.view(cupy.float32)).fill(4.5)
        cupy.cuda.Device().synchronize()
        self.assertEqual(self.last_float(), 4.5)
        array = cupy.full((100, 100), 7, cupy.float32)
        self.assertEqual(self.read_in_node(self.peer.export(array[3:])), ["cuda-ipc", 7])

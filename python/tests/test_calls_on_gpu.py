"""Calls with CUDA memory, on the real driver or else the fake one, and with PyTorch and CuPy."""

import unittest

import hawser
from foreign import HAS_GPU, Driver, Tensor, WithCuda, address_of
from rig import MIB, eventually, optional, optional_torch, pattern
from test_calls import WithCalls

torch = optional_torch()
cupy = optional("cupy") if HAS_GPU else None

#: For Node: `slot` is a region of a pool, and `show` describes a tensor of floats.
PREPARE = """
    const pool = context.pool(8 << 20, { memory: '%s' });
    await pool.acquire(1);
    slot = await pool.acquire(4 << 20);
    await slot.write(new Float32Array(1 << 20).fill(3));
    show = async (x) => {
      const copy = x.region ? new Float32Array(x.byteLength / 4) : x.data;
      await x.region?.read(copy);
      return [x.memory, x.dtype, x.shape, ...new Set(copy)];
    };
"""


class CudaCalls(WithCuda, WithCalls):
    def test_a_handlers_queued_work_lands_before_the_answer(self):
        result = self.cuda.allocate(MIB)

        def work(x, _):
            cuda = Driver()
            cuda.queue_fill(address_of(x), 0, x.byte_length)
            cuda.queue_fill(result, 0x40, MIB)
            cuda.close()
            return [
                x.memory,
                x.in_place,
                x,
                hawser.tensor(Tensor(result, MIB), "float32", MIB // 4),
            ]

        self.serve({"work": work})
        self.node(PREPARE % "cuda:0")
        seen = self.node("""
            const x = tensor(slot, 'float32', [1 << 20]);
            const [memory, inPlace, same, y] = await worker.call('work', x);
            return [memory, inPlace, await show(x), await show(same), await show(y), warnings];
        """)
        zeros = ["cuda:0", "float32", [MIB], 0]
        filled = ["cuda:0", "float32", [MIB // 4], 3.0039215087890625]
        self.assertEqual(seen, ["cuda:0", True, zeros, zeros, filled, []])

    def test_python_lends_its_memory_and_keeps_a_result(self):
        self.node("""
            calls(peer, {
              async work(x, { use }) {
                await x.region.write(pattern(x.byteLength));
                const y = use(context.allocate(999, { memory: 'cuda:0' }));
                await y.write(pattern(999));
                return [x.inPlace, tensor(y, 'uint8', [999])];
              },
            });
        """)
        own = self.cuda.allocate(MIB)
        in_place, y = self.call("work", hawser.tensor(Tensor(own + 256, 500), "uint8", 500))
        self.assertEqual((in_place, y.memory), (True, "cuda:0"))
        address = address_of(y)
        self.assertEqual(self.cuda.read(own + 256, 500), pattern(500))
        self.assertEqual(self.cuda.read(address, 999), pattern(999))
        del y
        eventually(lambda: not self.cuda.is_mapped(address))


@unittest.skipUnless(torch, "needs PyTorch 2")
class PyTorchCalls(WithCalls):
    memory, device = "host", "cpu"

    def test_a_handler_works_in_place_and_answers_with_its_own_tensors(self):
        def work(value, _):
            x = torch.from_dlpack(value)
            y = (x + 1).t()
            if x.is_cuda:
                torch.cuda._sleep(200_000_000)
            x.mul_(2)
            return [str(x.device), y, torch.ones(4, dtype=torch.bfloat16)]

        self.serve({"work": work})
        self.node(PREPARE % self.memory)
        for before in (3, 6):
            seen = self.node("""
                const x = tensor(slot, 'float32', [256, 4096]);
                const [device, y, small] = await worker.call('work', x);
                return [device, await show(x), await show(y), small.dtype, small.data[3]];
            """)
            x = [self.memory, "float32", [256, 4096], 2 * before]
            y = [self.memory, "float32", [4096, 256], before + 1]
            self.assertEqual(seen, [self.device, x, y, "bfloat16", 0x3F80])

    def test_python_calls_with_a_tensor_and_keeps_the_result(self):
        self.node("calls(peer, { echo: (x) => x })")
        for name in ("float32", "bfloat16", "int64"):
            x = torch.arange(100_000, device=self.device).to(getattr(torch, name))[8:]
            y = torch.from_dlpack(self.call("echo", x))
            self.assertEqual((y.device, y.dtype), (x.device, x.dtype))
            self.assertTrue(torch.equal(x, y))

    def test_floats_of_8_bits_go_there_and_back(self):
        if tuple(map(int, torch.__version__.split(".")[:2])) < (2, 10):
            self.skipTest("needs PyTorch 2.10")
        self.node("calls(peer, { echo: (x) => x })")
        for dtype in (torch.float8_e4m3fn, torch.float8_e5m2):
            x = torch.arange(8.0, device=self.device).to(dtype)
            y = torch.from_dlpack(self.call("echo", x))
            self.assertEqual((y.dtype, y.float().tolist()), (dtype, list(range(8))))


@unittest.skipUnless(HAS_GPU, "needs a GPU")
class PyTorchCallsOnAGpu(PyTorchCalls):
    memory = device = "cuda:0"


@unittest.skipUnless(cupy, "needs CuPy and a GPU")
class CuPyCalls(WithCalls):
    def test_a_handler_answers_with_an_array(self):
        self.serve({"copy": lambda x, _: cupy.asarray(x).copy()})
        self.node(PREPARE % "cuda:0")
        seen = self.node(
            "return show(await worker.call('copy', tensor(slot, 'float32', [1 << 20])))"
        )
        self.assertEqual(seen, ["cuda:0", "float32", [MIB], 3])

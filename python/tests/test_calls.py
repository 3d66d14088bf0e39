import gc
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import hawser
from rig import (
    MIB,
    PATIENCE,
    Node,
    WithNode,
    eventually,
    needs_numpy,
    np,
    over_tcp,
    pattern,
    segments,
)

SIZES = [0, 1, 32768, 32769, 3_000_001]


def echo(value, _):
    return value


class WithCalls(WithNode):
    def serve(self, handlers, **options):
        """In Node, `worker` calls them."""
        calls, pool = hawser.Calls(self.peer, handlers, **options), ThreadPoolExecutor(1)
        serving = pool.submit(calls.serve)
        self.addCleanup(pool.shutdown)
        self.addCleanup(self.peer.close, timeout=PATIENCE)
        self.node("worker = calls(peer); bytes = (of) => tensor(of, 'uint8', [of.byteLength])")
        return serving

    def call(self, name, value=None):
        return hawser.Calls(self.peer).call(name, value, timeout=PATIENCE)


class Serving(WithCalls):
    local = True

    def test_tensors_of_every_size_and_source_go_there_and_back(self):
        self.serve({"echo": echo})
        right = self.node(f"""
            const [pool, kept] = [context.pool(4 << 20), []];
            for (const size of {SIZES}) {{
              const slot = await pool.acquire(size);
              await slot.write(pattern(size));
              const list = [slot, pattern(size)].map(bytes);
              kept.push([size, await worker.call('echo', {{ a: [{{ list }}] }})]);
              slot.bytes.fill(0);
              await slot.free();
            }}
            return kept.flatMap(([size, {{ a }}]) =>
              a[0].list.map(({{ data }}) => pattern(size).equals(data)));
        """)
        self.assertEqual(right, [True] * 2 * len(SIZES))

    def test_json_up_to_the_limit_goes_there_and_back(self):
        self.serve({"echo": echo})
        sent = "[1.5, null, true, 'é😀', 'x'.repeat(900_000), {}]"
        same = f"JSON.stringify(value) === JSON.stringify({sent})"
        calling = f"[1, 2, 3].map(() => worker.call('echo', {sent}).then((value) => {same}))"
        self.assertEqual(self.node(f"return Promise.all({calling})"), [True] * 3)

    @needs_numpy
    def test_numpy_works_in_place_and_answers_with_anything_it_makes(self):
        def double(value, _):
            x = np.asarray(value)
            x *= 2
            return [value.in_place, x.T, x.sum(), x > 4, np.array(7, np.int64)]

        self.serve({"double": double})
        seen = self.node("""
            const slot = await context.pool(256).acquire(24);
            slot.view(Float32Array).set([0, 1, 2, 3, 4, 5]);
            const all = await worker.call('double', tensor(slot, 'float32', [2, 3]));
            const show = (x) => x.dtype ? `${x.dtype} [${x.shape}] ${x.data}` : x;
            return [slot.view(Float32Array)[5], ...all.map(show)];
        """)
        arrays = ["float32 [3,2] 0,6,2,8,4,10", 30, "bool [2,3] 0,0,0,1,1,1", "int64 [] 7"]
        self.assertEqual(seen, [10 if self.local else 5, self.local, *arrays])

    def test_an_exception_an_unknown_name_and_a_bad_result_each_fail_one_call(self):
        self.serve({"fail": lambda *_: 1 / 0, "bad": lambda *_: {"n": {1}}, "echo": echo})
        outcomes = self.node("""
            const outcome = (name) => worker.call(name, 1).catch((e) => `${e.code} ${e.message}`);
            return Promise.all(['fail', 'flail', 'bad', 'echo'].map(outcome));
        """)
        self.assertRegex(outcomes[0], "^HAWSER_REMOTE .*ZeroDivisionError: division by zero")
        self.assertRegex(outcomes[1], "^HAWSER_UNSUPPORTED .*fail, bad, echo")
        self.assertRegex(outcomes[2], "^HAWSER_INVALID_ARGUMENT .*set, at n,")
        self.assertEqual(outcomes[3], 1)

    def test_a_busy_handler_is_cancelled_and_holds_its_region_until_it_ends(self):
        started, cancelled, finish = (threading.Event() for _ in range(3))

        def slow(_, call):
            started.set()
            eventually(lambda: call.cancelled)
            cancelled.set()
            finish.wait(PATIENCE)

        self.serve({"slow": slow}, concurrency=1)
        self.node("""
            pool = context.pool(256), slot = await pool.acquire(256), stop = new AbortController();
            outcome = codeOf(worker.call('slow', bytes(slot), { signal: stop.signal }));
        """)
        self.assertTrue(started.wait(PATIENCE))
        outcome = self.node("stop.abort(); await outcome; await slot.free(); return outcome")
        self.assertTrue(cancelled.wait(PATIENCE))
        self.assertEqual([outcome, self.node("return pool.available")], ["HAWSER_ABORTED", 0])
        finish.set()
        self.node("await pool.acquire(256)")

    def test_handlers_run_side_by_side_up_to_the_bound(self):
        meeting, running, counts = threading.Barrier(3), set(), []

        def meet(value, _):
            running.add(value)
            counts.append(len(running))
            meeting.wait(PATIENCE)
            running.remove(value)
            return value

        self.serve({"meet": meet}, concurrency=3)
        calling = "[...Array(9).keys()].map((n) => worker.call('meet', n))"
        self.assertEqual(self.node(f"return Promise.all({calling})"), list(range(9)))
        self.assertEqual(max(counts), 3)

    def test_a_result_in_a_region_is_copied_before_the_next_call_runs(self):
        out = self.peer.allocate(MIB)

        def fill(value, _):
            out.buffer[:] = bytes([value]) * MIB
            return out

        self.serve({"fill": fill}, concurrency=1)
        calling = "[1, 2, 3].map(async (n) => [...new Set((await worker.call('fill', n)).data)])"
        self.assertEqual(self.node(f"return Promise.all({calling})"), [[1], [2], [3]])

    def test_a_handler_calls_back(self):
        self.serve({"ask": lambda value, _: self.call("add", value) + 1})
        self.node("calls(peer, { add: (n) => n + 10 })")
        self.assertEqual(self.node("return worker.call('ask', 100)"), 111)

    def test_serve_returns_when_the_peer_closes(self):
        serving = self.serve({})
        self.node("await peer.close()")
        self.assertIsNone(serving.result(PATIENCE))


class UnderStrain(WithCalls):
    def test_calls_that_are_given_up_at_random_spoil_no_other_and_leave_the_pool_whole(self):
        def check(value, _):
            first = bytes(value["x"].buffer)
            time.sleep(value["pause"])
            steady.append(first == bytes(value["x"].buffer) == bytes([value["n"]]) * len(first))
            return first

        steady = []
        self.serve({"check": check}, concurrency=3)
        wrong = self.node("""
            const pool = context.pool(300_000);
            let [seed, wrong] = [1, 0];
            const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
            await Promise.all([1, 2, 3, 4, 5, 6].map(async () => {
              for (let i = 0; i < 60; i++) {
                const [n, slot] = [random(256), await pool.acquire(random(100_000))];
                slot.bytes.fill(n);
                const x = bytes(random(2) ? slot : Buffer.from(slot.bytes));
                const timeout = random(2) ? random(3) : undefined;
                await worker.call('check', { x, n, pause: random(3) / 1000 }, { timeout }).then(
                  ({ data }) => (wrong += !Buffer.alloc(slot.byteLength, n).equals(data)),
                  ({ code }) => (wrong += code !== 'HAWSER_TIMEOUT'),
                );
                await slot.free();
              }
            }));
            await pool.acquire(pool.byteLength);
            return wrong;
        """)
        self.assertEqual((wrong, set(steady)), (0, {True}))

    def test_ctrl_c_ends_serve(self):
        program = """if True:
            import hawser, signal, sys
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                hawser.Calls(hawser.connect(sys.argv[1]), {"one": lambda *_: 1}).serve()
            except KeyboardInterrupt:
                print("interrupted")
        """
        worker = self.python(program, self.node("return context.address"))
        self.assertEqual(self.node("return calls(await context.accept()).call('one')"), 1)
        worker.child.send_signal(signal.SIGINT)
        self.assertEqual((worker.hear(), worker.child.wait(PATIENCE)), ("interrupted", 0))


class ServingOverTcp(Serving):
    local = False

    def setUp(self):
        address = self.node("return (await context.listen({ host: '127.0.0.1', port: 0 })).address")
        with over_tcp():
            self.peer = self.meet(self.node, address=address)
        self.assertFalse(self.peer._connection.link.local)


class ServingWithLittleCredit(WithCalls):
    options = {"settings": {"core": {"messageWindow": "64k"}}}  # noqa: RUF012

    def test_answers_wait_for_credit_and_long_ones_are_fetched(self):
        self.serve({"text": lambda size, _: "x" * size})
        sizes = [30_000, 100_000] * 20
        calling = f"{sizes}.map(async (size) => (await worker.call('text', size)).length)"
        self.assertEqual(self.node(f"return Promise.all({calling})"), sizes)


class Calling(WithCalls):
    def test_tensors_of_every_size_go_there_and_back(self):
        self.node("calls(peer, { echo: (value) => value })")
        results = [self.call("echo", {"a": (pattern(size), 1)}) for size in SIZES * 2]
        for size, result in zip(SIZES * 2, results, strict=True):
            self.assertEqual((result["a"][0].shape, result["a"][1]), ((size,), 1))
            self.assertTrue(result["a"][0].buffer == pattern(size))

    def test_a_view_of_a_region_is_lent_in_place(self):
        self.node("calls(peer, { fill: (x) => (x.data.fill(-1), [x.inPlace, x.dtype, x.shape]) })")
        region = self.peer.allocate(16)
        self.assertEqual(self.call("fill", region.view("int16", 4, (2,))), [True, "int16", [2]])
        self.assertEqual(region.buffer.hex(), "00000000ffffffff" + "00" * 8)
        whole = hawser.tensor(region, "bfloat16", (2, 4))
        self.assertEqual(self.call("fill", whole), [True, "bfloat16", [2, 4]])
        with self.fails("INVALID_ARGUMENT", "has 8 bytes, and this memory has 16"):
            hawser.tensor(region, "float32", 2)

    def test_failures_have_their_codes(self):
        self.node("calls(peer, { fail() { throw new RangeError('too warm') } })")
        with self.fails("REMOTE", "RangeError: too warm"):
            self.call("fail")
        with self.fails("UNSUPPORTED", "serves fail"):
            self.call("flail")

    def test_a_timeout_aborts_the_handler_whose_result_is_let_go(self):
        self.node("""
            released = new Promise((resolve) => calls(peer, {
              async wait(_, { signal, use }) {
                use({ [Symbol.asyncDispose]: async () => resolve(signal.reason.code) });
                if (!signal.aborted) await new Promise((go) => (signal.onabort = go));
                return tensor(pattern(1e6), 'uint8', [1e6]);
              },
              ready() {},
            }));
        """)
        self.call("ready")
        with self.fails("TIMEOUT"):
            hawser.Calls(self.peer).call("wait", timeout=0.3)
        self.assertEqual(self.node("return released"), "HAWSER_ABORTED")

    def test_what_cannot_go_is_refused_at_once(self):
        cycle, wide = [], [0]
        cycle.append(cycle)
        for _ in range(60):
            wide = [wide, wide]
        for value in (cycle, wide, "x" * MIB, [b"x"] * 1025):
            with self.fails("OUT_OF_RANGE", "limited"):
                self.call("any", value)
        for value in (float("nan"), 2**60, {1: 2}, object()):
            with self.fails("INVALID_ARGUMENT", "cannot go in a call"):
                self.call("any", [value])
        with self.fails("OUT_OF_RANGE", "max_bytes"):
            hawser.Calls(self.peer, max_bytes=MIB).call("any", bytes(MIB + 1))
        for options in ({"handlers": {"a": 1}}, {"concurrency": 0}, {"tag": -1}):
            with self.fails("INVALID_ARGUMENT"):
                hawser.Calls(self.peer, **options)

    def test_a_dead_peer_fails_calls_and_serve_and_nothing_stays_mapped(self):
        before, node = segments(), self.own(Node())
        peer = self.meet(node)
        node("calls(peer, { die: () => process.kill(process.pid, 'SIGKILL') })")
        with self.fails("PEER_LOST"):
            hawser.Calls(peer).call("die", pattern(MIB), timeout=PATIENCE)
        with self.fails("PEER_LOST"):
            hawser.Calls(peer).serve()
        eventually(lambda: gc.collect() is None or segments() <= before)

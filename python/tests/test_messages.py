import asyncio
import select
import threading
from concurrent.futures import ThreadPoolExecutor

from rig import MIB, PATIENCE, WithNode, digest, needs_numpy, np, pattern

SIZES = [0, 1, 65536, 65537, 262144, 262145, 4 * MIB, 4 * MIB + 1, 9 * MIB + 5]


class TensorOfPyTorch1:
    """A stand-in: before 2.0, a tensor has no `untyped_storage`."""

    def data_ptr(self):
        return 0


class Messages(WithNode):
    def receive(self, *tag, **options):
        return self.peer.receive(*tag, **options, timeout=PATIENCE)

    def test_every_size_goes_there_and_back(self):
        for size in SIZES:
            self.node.start("""
                const { data, tag } = await peer.receive();
                await peer.send(data, { tag: tag + 1 });
                return digest(data);
            """)
            self.peer.send(pattern(size), tag=2**32 - 2, timeout=PATIENCE)
            message = self.receive()
            self.assertEqual((message.tag, message.byte_length), (2**32 - 1, size))
            self.assertIs(type(message.data), bytes)
            self.assertEqual(
                [digest(message.data), self.node.result()], [digest(pattern(size))] * 2
            )

    def test_a_message_is_read_from_a_region_of_either_origin(self):
        for make in ("context.allocate(3e6)", "context.register(Buffer.alloc(3e6))"):
            self.node.start(f"""
                const region = {make};
                await region.write(pattern(3e6));
                await peer.send(region.subregion(251, 2e6));
                await region.free();
            """)
            self.assertEqual(digest(self.receive().data), digest(pattern(2_000_000)))
            self.node.result()

    def test_tags_match_in_the_order_sent(self):
        self.node(
            "for (const [i, tag] of [5, 6, 5, 7, 7].entries()) peer.send(Buffer.of(i), {tag})"
        )
        self.node("await peer.flush()")
        self.assertEqual(self.receive(6).data, b"\1")
        self.assertEqual(self.peer.discard(7), 2)
        self.assertEqual([self.receive().data, self.receive(5).data], [b"\0", b"\2"])
        with self.fails("TIMEOUT"):
            self.peer.receive(timeout=0)

    def test_a_target_that_is_too_small_loses_nothing(self):
        self.node("sent = peer.send(pattern(1e6))")
        with self.fails("TRUNCATED"):
            self.receive(into=bytearray(999_999))
        room = bytearray(1_000_001)
        self.assertEqual(digest(self.receive(into=room).data), digest(pattern(1_000_000)))
        self.assertEqual(room[-1], 0)
        self.node("await sent")

    def test_a_full_window_holds_the_sender_back(self):
        chunk = bytes(MIB - 128)
        for _ in range(8):
            self.peer.send(chunk, timeout=PATIENCE)
        with self.fails("TIMEOUT"):
            self.peer.send(b"dropped", timeout=0.05)
        self.node.start("for (let i = 0; i < 30; i++) await peer.receive()")
        for _ in range(22):
            self.peer.send(chunk, timeout=PATIENCE)
        self.node.result()
        self.peer.flush(timeout=PATIENCE)
        self.assertEqual(self.node("return peer.discard(0)"), 0)

    def test_waiting_behind_a_full_window_is_an_error_and_not_a_hang(self):
        self.node("for (let i = 0; i < 200; i++) peer.send(Buffer.alloc(60_000, i), { tag: 1 })")
        with self.fails("NO_RESOURCE", "none matches"):
            self.receive(2)
        self.assertEqual([self.receive(1).data[-1] for _ in range(200)], list(range(200)))

    def test_a_send_that_times_out_is_withdrawn(self):
        for data, synchronous in ((b"x", True), (bytes(5 * MIB), False)):
            with self.fails("TIMEOUT"):
                self.peer.send(data, synchronous=synchronous, timeout=0.05)
        self.node.start("return (await peer.receive()).data.toString()")
        self.peer.send(b"kept", synchronous=True, timeout=PATIENCE)
        self.assertEqual(self.node.result(), "kept")

    def test_node_withdraws_a_send_too(self):
        code = self.node("return codeOf(peer.send(pattern(1e6), { timeout: 50 }))")
        self.assertEqual(code, "HAWSER_TIMEOUT")
        self.node.start("await peer.send(Buffer.from('kept'), { synchronous: true })")
        self.assertEqual(self.receive().data, b"kept")
        self.node.result()

    def test_messages_sent_before_a_close_arrive_in_both_directions(self):
        self.node("for (let i = 0; i < 3; i++) peer.send(Buffer.of(i)); await peer.close()")
        self.assertIsNone(self.peer.wait_closed(timeout=PATIENCE))
        self.assertEqual([each.data for each in self.peer], [b"\0", b"\1", b"\2"])
        with self.fails("CLOSED"):
            self.peer.send(b"")
        with self.meet(self.node) as peer:
            peer.send(pattern(4 * MIB))
        received = self.node("return digest((await peer.receive()).data)")
        self.assertEqual(received, digest(pattern(4 * MIB)))

    def test_threads_wait_side_by_side(self):
        self.node(
            "for (const tag of [0, 1, 2]) peer.onMessage(tag, (m) => peer.send(m.data, {tag}))"
        )

        def talk(tag):
            for i in range(100):
                self.peer.send(bytes([tag, i]), tag)
                self.assertEqual(self.receive(tag).data, bytes([tag, i]))

        with ThreadPoolExecutor() as pool:
            list(pool.map(talk, range(3)))

    def test_closing_ends_another_threads_wait(self):
        threading.Timer(0.05, self.peer.close).start()
        with self.fails("CLOSED"):
            self.receive()

    def test_fileno_serves_asyncio(self):
        async def two_messages():
            loop, sizes = asyncio.get_running_loop(), asyncio.Queue()
            loop.add_reader(
                self.peer, lambda: sizes.put_nowait(self.peer.receive(timeout=0).byte_length)
            )
            self.node("peer.send(pattern(3)); peer.send(pattern(2e6))")
            return [await asyncio.wait_for(sizes.get(), PATIENCE) for _ in range(2)]

        self.assertEqual(asyncio.run(two_messages()), [3, 2_000_000])
        self.assertFalse(select.select([self.peer], [], [], 0)[0])
        self.node("await peer.close()")
        self.assertTrue(select.select([self.peer], [], [], PATIENCE)[0])

    @needs_numpy
    def test_arrays_of_any_layout_are_sent_in_row_major_order(self):
        matrix = np.arange(12, dtype=np.int16).reshape(3, 4)
        for array in (matrix, matrix.T, matrix[:, 1], matrix[:0], np.float64(2)):
            self.peer.send(array)
            received = self.node("return (await peer.receive()).data.toString('hex')")
            self.assertEqual(received, array.tobytes().hex())
        with self.fails("INVALID_ARGUMENT", "not contiguous"):
            self.receive(into=matrix.T)
        for type in (object, [("count", "i4"), ("item", object)]):
            with self.fails("INVALID_ARGUMENT", "Python objects"):
                self.peer.send(np.zeros(1, type))
        self.peer.send(np.zeros(1, [("O", "i4")]))

    def test_bad_arguments_are_named(self):
        for call, words in [
            (lambda: self.peer.send("text"), "Encode text"),
            (lambda: self.peer.send(5), "not int"),
            (lambda: self.peer.send(TensorOfPyTorch1()), "PyTorch 2.0 or later"),
            (lambda: self.peer.send(b"", tag=-1), "tag must"),
            (lambda: self.peer.receive(1.5), "tag must"),
            (lambda: self.peer.receive(into=b"fixed"), "read-only"),
        ]:
            with self.fails("INVALID_ARGUMENT", words):
                call()


class SmallWindowAndRunts(WithNode):
    env = {  # noqa: RUF012
        "HAWSER_CORE_MESSAGE_WINDOW": "4096",
        "HAWSER_CORE_MIN_READ": "1000",
        "HAWSER_CORE_RUNT": "512",
    }

    def test_messages_survive_other_settings(self):
        for size in (900, 2048, 2049, 300_000):
            self.node.start(f"""
                const into = context.allocate({size});
                for (let i = 0; i < 5; i++) await peer.receive({{ into }});
                await peer.send(into);
            """)
            for _ in range(5):
                self.peer.send(pattern(size), timeout=PATIENCE)
            self.assertEqual(
                digest(self.peer.receive(timeout=PATIENCE).data), digest(pattern(size))
            )
            self.node.result()
        self.assertEqual(
            self.node("return context.stats().transports.shm.protocols['runting-read']"), 3
        )

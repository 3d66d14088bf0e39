import asyncio
import functools
import inspect
import os
import signal
import threading
from unittest import mock

import hawser
import hawser.aio
from hawser._memory import HostMemory
from rig import MIB, PATIENCE, Case, Node, digest, over_tcp, pattern


def on_a_loop(test):
    @functools.wraps(test)
    def run(self):
        async def main():
            async with hawser.aio.open() as self.context:
                await asyncio.wait_for(test(self), PATIENCE)

        with self.assertNoLogs("asyncio"):
            asyncio.run(main())

    return run


async def turns(count=20):
    for _ in range(count):
        await asyncio.sleep(0)


async def start(coroutine):
    task = asyncio.ensure_future(coroutine)
    await turns()
    return task


class Aio(Case):
    async def cancel(self, task):
        self.assertTrue(task.cancel())
        with self.assertRaises(asyncio.CancelledError):
            await task

    async def ends(self, tcp=False):
        listener = await self.context.listen(host="127.0.0.1", port=0)
        with over_tcp() if tcp else mock.MagicMock():
            near = await hawser.aio.connect(listener.address)
        return near, await self.context.accept()


class Basics(Aio):
    def test_both_faces_have_the_same_members(self):
        for name in hawser.aio.__all__:
            plain, other = getattr(hawser, name), getattr(hawser.aio, name)
            members = [each for each in dir(plain) if not each.startswith("_")]
            self.assertEqual(members, [each for each in dir(other) if not each.startswith("_")])
            for one, two in [
                (plain, other),
                *((getattr(plain, m), getattr(other, m)) for m in members),
            ]:
                if inspect.isfunction(one):
                    parameters = inspect.signature(one).parameters
                    self.assertEqual(parameters, inspect.signature(two).parameters)
                    self.assertFalse(inspect.iscoroutinefunction(one))
                    self.assertTrue(inspect.iscoroutinefunction(two) or "timeout" not in parameters)

    @on_a_loop
    async def test_two_peers_share_one_loop(self):
        for tcp in (False, True):
            near, far = await self.ends(tcp)
            attaching = await start(near.attach(name=f"cache {tcp}", wait=True))
            async with far.allocate(8 * MIB) as region, near:
                await far.context.publish(f"cache {tcp}", region, access="read-write")
                remote, flag = await attaching, await start(region.wait_until(0, "==", 1))
                pages = {"page_bytes": MIB, "source_pages": [0, 1], "target_pages": [7, 2]}
                await remote.put_pages(pattern(2 * MIB), **pages, notify={"tag": 4})
                self.assertEqual((await far.receive(4)).byte_length, 0)
                self.assertEqual(region.buffer[7 * MIB :], pattern(MIB))
                self.assertEqual([await remote.fetch_add(0, 1), await flag], [0, 1])
                _, message = await asyncio.gather(near.send(pattern(9 * MIB)), far.receive())
                self.assertEqual(digest(message.data), digest(pattern(9 * MIB)))
                await near.send(b"last")
            self.assertEqual([each.data async for each in far], [b"last"])

    @on_a_loop
    async def test_waits_take_no_thread_and_keep_their_order(self):
        near, far = await self.ends()
        threads = threading.active_count()
        receives = await start(asyncio.gather(*(far.receive() for _ in range(300))))
        self.assertLessEqual(threading.active_count(), threads)
        await asyncio.gather(*(near.send(b"%d" % n + bytes(n % 2 * 100_000)) for n in range(300)))
        self.assertEqual([int(each.data.rstrip(b"\0")) for each in await receives], [*range(300)])

    @on_a_loop
    async def test_a_cancelled_receive_or_accept_loses_nothing(self):
        near, far = await self.ends()
        for size in (1, 5 * MIB):
            for delay in range(12):
                receiving = await start(far.receive())
                sending = asyncio.ensure_future(near.send(pattern(size + delay)))
                await turns(delay * delay)
                receiving.cancel()
                await asyncio.wait([receiving])
                message = await (far.receive() if receiving.cancelled() else receiving)
                self.assertTrue(message.data == pattern(size + delay))
                await sending
        await self.cancel(await start(self.context.accept()))
        await self.ends()

    @on_a_loop
    async def test_a_cancelled_send_is_withdrawn(self):
        near, far = await self.ends()
        await self.cancel(await start(near.send(bytes(5 * MIB))))
        for _ in range(2):
            await near.send(bytes(4 * MIB - 128), 1)
        await self.cancel(await start(near.send(b"waits for credit")))
        await near.flush()
        self.assertEqual(far.discard(1), 2)
        await near.send(b"kept")
        self.assertEqual((await far.receive()).data, b"kept")

    @on_a_loop
    async def test_a_long_copy_leaves_the_loop_free_and_is_outlasted_by_a_cancel_and_a_revoke(self):
        near, far = await self.ends()
        region, copy = far.allocate(MIB), HostMemory.copy_from
        remote = await near.attach(await region.export())
        begun, go_on = threading.Event(), threading.Event()

        def slowly(*arguments):
            begun.set()
            go_on.wait(PATIENCE)
            copy(*arguments)

        with mock.patch.object(HostMemory, "copy_from", slowly):
            putting = await start(remote.put(pattern(MIB)))
            await asyncio.to_thread(begun.wait)
            putting.cancel()
            view, freeing = region.buffer, await start(region.free())
            await far.flush()
            self.assertEqual((remote.revoked, putting.done(), freeing.done()), (True, False, False))
            go_on.set()
            await freeing
        self.assertEqual(view, pattern(MIB))
        await asyncio.wait([putting])
        self.assertTrue(putting.cancelled())

    @on_a_loop
    async def test_a_stopped_node_blocks_nothing_and_each_wait_can_be_cancelled(self):
        node = self.own(Node())
        address = node("return context.address")
        peer = await self.context.connect(address)
        key = node("""
            (peer = await context.accept()).send(pattern(5e6));
            await peer.flush();
            return context.register(Buffer.alloc(9e6)).export();
        """)
        remote = await peer.attach(key)
        node.child.send_signal(signal.SIGSTOP)
        os.waitpid(node.child.pid, os.WUNTRACED)
        waits = [peer.receive(), peer.flush(), peer.attach(key), peer.send(bytes(5 * MIB))]
        waits += [remote.get(bytearray(MIB)), remote.put(bytes(8 * MIB)), remote.swap(0, 1)]
        waits += [self.context.connect(address), peer.wait_closed()]
        for task in [await start(each) for each in waits]:
            await self.cancel(task)
        with self.fails("TIMEOUT"):
            await peer.flush(timeout=0.01)
        node.child.send_signal(signal.SIGCONT)
        self.assertEqual(digest((await peer.receive()).data), digest(pattern(5_000_000)))


class Calls(Aio):
    @on_a_loop
    async def test_handlers_run_side_by_side_up_to_the_bound(self):
        near, far = await self.ends()
        running, counts, full = set(), [], asyncio.Event()

        async def echo(value, _):
            running.add(value["n"])
            counts.append(len(running))
            if len(running) == 3:
                full.set()
            await full.wait()
            running.remove(value["n"])
            return value

        handlers = {"echo": echo, "fail": lambda *_: 1 / 0}
        serving = await start(hawser.aio.Calls(far, handlers, concurrency=3).serve())
        calls = hawser.aio.Calls(near)
        sizes = [n * 20_000 for n in range(9)]
        results = await asyncio.gather(
            *(calls.call("echo", {"n": n, "x": pattern(n)}) for n in sizes)
        )
        self.assertEqual([each["x"].buffer == pattern(each["n"]) for each in results], [True] * 9)
        self.assertEqual(max(counts), 3)
        with self.fails("REMOTE", "ZeroDivisionError"):
            await calls.call("fail")
        await near.close()
        self.assertIsNone(await serving)

    @on_a_loop
    async def test_a_handler_is_cancelled_with_its_caller_and_with_serve(self):
        near, far = await self.ends()
        events = asyncio.Queue()

        async def wait(_, call):
            events.put_nowait("begun")
            try:
                await asyncio.Future()
            finally:
                events.put_nowait(call.cancelled)

        serving = await start(hawser.aio.Calls(far, {"wait": wait}).serve())
        for cancelled in ("caller", "server"):
            calling = await start(hawser.aio.Calls(near).call("wait"))
            self.assertEqual(await events.get(), "begun")
            await self.cancel(calling if cancelled == "caller" else serving)
            self.assertIs(await events.get(), True)
        with self.fails("REMOTE", "cancelled"):
            await calling
        with self.fails("INVALID_ARGUMENT", "same module"):
            hawser.Calls(near)

from concurrent.futures import ThreadPoolExecutor

from rig import PATIENCE, WithNode, pattern


class Names(WithNode):
    def test_a_mapped_file_is_attached_by_name_and_is_the_files_own_pages(self):
        path = self.folder() / "weights"
        path.write_bytes(pattern(10_000))
        with self.fails("STALE_KEY", "nothing as 'file'"):
            self.peer.attach(name="file")
        self.node(f"context.publish('file', (await context.mapFile('{path}')).subregion(251, 99))")
        remote = self.peer.attach(name="file")
        self.assertEqual((remote.transport, bytes(remote.buffer)), ("shm", pattern(99)))
        with path.open("r+b") as file:
            file.write(bytes(253))
        self.assertEqual(bytes(remote.buffer[:3]), b"\0\0\2")
        with self.fails("ACCESS_DENIED"):
            remote.put(b"x")

    def test_python_waits_for_a_name(self):
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(self.peer.attach, name="late", wait=True, timeout=PATIENCE)
            with self.fails("TIMEOUT"):
                self.peer.attach(name="late", wait=True, timeout=0.05)
            self.node("context.publish('late', context.allocate(5))")
            self.assertEqual(waiting.result().byte_length, 5)

    def test_node_waits_for_a_name_which_ends_with_its_region(self):
        self.node("""
            waiting = peer.attach({ name: 'cache' }, { wait: true });
            await codeOf(peer.attach({ name: 'none' }));
        """)
        region = self.peer.allocate(7)
        self.peer.context.publish("cache", region)
        seen = "remote = await waiting; return [remote.byteLength, await codeOf(remote.swap(0, 1))]"
        self.assertEqual(self.node(seen), [7, "HAWSER_ACCESS_DENIED"])
        region.free()
        stale = self.node("return codeOf(peer.attach({ name: 'cache' }))")
        self.assertEqual(stale, "HAWSER_STALE_KEY")

    def test_a_bad_name_is_refused(self):
        for name in ("", 7, "n" * 1025):
            with self.fails("INVALID_ARGUMENT"):
                self.peer.attach(name=name)
            with self.fails("INVALID_ARGUMENT"):
                self.peer.context.publish(name, b"x")

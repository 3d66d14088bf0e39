import importlib.util
import os
import re
import shutil
import subprocess
import sys
import unittest

from rig import HERE, Case

BUILDS = all(importlib.util.find_spec(name) for name in ("pip", "setuptools", "wheel"))


class Package(Case):
    @unittest.skipUnless(BUILDS, "needs pip, setuptools and wheel")
    def test_it_installs_with_its_types_and_needs_only_the_standard_library(self):
        folder = self.folder()
        shutil.copytree(HERE.parent, folder / "source")
        pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
        done = subprocess.run(
            [*pip, "--no-compile", "--target", folder / "site", folder / "source"],
            capture_output=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue((folder / "site/hawser/py.typed").exists())
        self.assertTrue((folder / "site/hawser/_cuda/copy.ptx").exists())
        code = "import hawser.aio; print(len(hawser.open().allocate(3).buffer))"
        printed = subprocess.check_output([sys.executable, "-SEc", code], cwd=folder / "site")
        self.assertEqual(printed, b"3\n")

    @unittest.skipUnless(shutil.which("mypy"), "needs mypy")
    def test_a_type_checker_sees_each_faces_own_types(self):
        program = """if True:
            import hawser, hawser.aio
            remote: hawser.RemoteRegion = hawser.open().accept().receive().peer.attach(name="a")
            hawser.open().allocate(8).subregion(0, 4).wait_until(0, "=", 1)
            async def main(peer: hawser.aio.Peer) -> hawser.aio.RemoteRegion:
                await peer.send(b"", tag="1")
                return (await peer.attach(name="a")).subregion(0, 1)
        """
        done = subprocess.run(
            ["mypy", "--strict", "--follow-imports=silent", "-c", program],
            cwd=self.folder(),
            env={**os.environ, "MYPYPATH": str(HERE.parent / "src")},
            capture_output=True,
            text=True,
        )
        self.assertEqual(re.findall(r":(\d+): error", done.stdout), ["4", "6"], done.stdout)

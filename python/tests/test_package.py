import importlib.util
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
        code = "import hawser; print(len(hawser.open().allocate(3).buffer))"
        printed = subprocess.check_output([sys.executable, "-SEc", code], cwd=folder / "site")
        self.assertEqual(printed, b"3\n")

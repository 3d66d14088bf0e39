"""Runs the modules that are named, and prints each one's outcome as JSON for ava to show."""

import json
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "src"))


class Outcomes(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.passed = []

    def addSuccess(self, test):
        self.passed.append(test)


result = Outcomes()
unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:]).run(result)
rows = [
    *({"name": test.id()} for test in result.passed),
    *({"name": test.id(), "skipped": why} for test, why in result.skipped),
    *({"name": test.id(), "failure": why} for test, why in result.errors + result.failures),
]
print(json.dumps(rows))

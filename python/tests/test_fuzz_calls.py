"""Whatever a call's message holds, it is read or refused with HAWSER_PROTOCOL."""

import random
from unittest import mock

import hawser
from hawser._running import run
from hawser._serving import wire
from hawser._serving.incoming import open_contents
from hawser._serving.values import Split
from rig import Case
from samples import SAMPLES

ENTRY = {"path": ["a", 0], "dtype": "int16", "shape": [2, 2], "offset": 0}
BODY = {"name": "f", "value": {"a": [None], "b": 1}, "tensors": [ENTRY]}
JUNK = [None, True, -1, 0, 1, 16, 0.5, 2**53, 10**400, "", "a", "uint8", [], {}, [[]], [-1], [{}]]
JUNK += [["a"], ["a", 0, 0], ["a", True], ["b"], [2**52, 2**52], [0, 2**60], [1] * 33, [None]]


def message(body):
    return wire.encode(wire.CALL, 1, body, [memoryview(bytes(8))])


def read(data):
    view = memoryview(data)
    wire.decode_head(view)
    wire.decode_failure("f", view)
    contents = wire.Contents(view)
    return None if contents.has_keys else run(open_contents, mock.Mock(), contents, [], None)


class CallParser(Case):
    def check(self, data):
        try:
            for _, tensor in Split(read(data)).tensors:
                self.assertLessEqual(len(tensor.buffer), len(data))
        except hawser.HawserError as failure:
            # Split refuses the numbers that JavaScript could not have sent.
            self.assertIn(failure.code, ("HAWSER_PROTOCOL", "HAWSER_INVALID_ARGUMENT"), data)

    def test_mangled_bytes(self):
        chance = random.Random(1)
        for _ in range(5000):
            data = bytearray(message(BODY))
            for _ in range(chance.randint(1, 3)):
                at = chance.randrange(len(data))
                data[at : at + chance.randint(0, 2)] = chance.choice([b"9", chance.randbytes(1)])
            self.check(bytes(data[: chance.choice([None, chance.randrange(len(data))])]))

    def test_any_value_in_any_field(self):
        for junk in JUNK:
            for name in BODY:
                self.check(message({**BODY, name: junk}))
            for name in [*ENTRY, "key", "memory", "lent"]:
                self.check(message({**BODY, "tensors": [{**ENTRY, name: junk}]}))

    def test_a_shape_past_its_bytes_and_deep_nesting_are_named(self):
        with self.fails("PROTOCOL", "does not fit its bytes"):
            read(message({**BODY, "tensors": [{**ENTRY, "shape": [5]}]}))
        nested = 0
        for _ in range(64):
            nested = [nested]
        self.assertEqual(read(message({"value": nested})), nested)
        with self.fails("PROTOCOL", "too deeply"):
            read(message({"value": [nested]}))

    def test_the_sample_of_the_manual(self):
        value = read(SAMPLES["call"])
        self.assertEqual((value["by"], value["x"].buffer.cast("f").tolist()), (2, [1, 2]))

"""Seeded ways to spoil bytes and JSON. FUZZ_SEED and FUZZ_SCALE are as in the JavaScript tests."""

import json
import math
import os
import random
import re
import struct

import hawser
from hawser._frames import ANSWER, CALL, STEP, encode_frame
from rig import ROOT, Case

SEED = int(os.environ.get("FUZZ_SEED", "1"))
SCALE = float(os.environ.get("FUZZ_SCALE", "1"))
CODES = re.findall(
    r"^  '(\w+)',$", (ROOT / "packages/core/src/errors.ts").read_text(encoding="utf-8"), re.M
)

WORDS = [0, 1, 2, 7, 64, 65, 4097, 65536, 2**31, 2**32 - 1]
NUMBERS = [*WORDS, -1, 2**53 - 1, 2**53, 2**64, 0.5, 1e300, math.inf, math.nan]
TEXTS = ["", "x", "\0", "a\0b", "/", "\ud800", "é😀", "00" * 16, "host", "cuda", "vmm", "x" * 5000]
FAILURES = [{"code": code, "message": text} for code in ("HAWSER_CLOSED", "?") for text in TEXTS]
ODD = [NUMBERS, TEXTS, FAILURES, [None, True, [], {}, [[]], [1, 2], [["a", 1]], "[" * 2000]]


def odd(dice):
    return dice.choice(dice.choice(ODD))


def mangle(dice, data):
    """Changes a byte, a word or a double, or the length. Most fields lie at the start."""
    data = bytearray(data)
    at, number = dice.randrange(min(len(data), 48) + 1), dice.choice(NUMBERS)
    match dice.randrange(6):
        case 0:
            del data[at:]
        case 1:
            data[at:at] = dice.randbytes(dice.randint(1, 9))
        case 2:
            data[at : at + 1] = [dice.randrange(16)]
        case 3:
            data[at : at + 1] = dice.randbytes(1)
        case 4:
            data[at & ~3 : (at & ~3) + 4] = struct.pack("<I", dice.choice(WORDS))
        case 5:
            data[at & ~7 : (at & ~7) + 8] = struct.pack("<d", number)
    return bytes(data)


def graft(dice, value):
    """A copy in which one part, at any depth, is odd, missing or new."""
    if not value or not isinstance(value, dict | list) or dice.random() < 0.05:
        return odd(dice)
    copy = value.copy()
    key = dice.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    chance = dice.random()
    if chance < 0.1:
        del copy[key]
    elif chance < 0.25 and isinstance(copy, dict):
        copy[dice.choice(["error", "failure"])] = dice.choice(FAILURES)
    else:
        copy[key] = graft(dice, copy[key])
    return copy


def spoil(dice, frame):
    """Mostly keeps the frame whole, so that what is inside it gets read."""
    type, descriptors, payload = frame[4], frame[5], frame[8:]
    chance = dice.random()
    if chance < 0.1:
        return mangle(dice, frame)
    if chance < 0.85 and type in (STEP, CALL, ANSWER):
        payload = json.dumps(graft(dice, json.loads(payload))).encode()
    else:
        payload = mangle(dice, payload)
    return encode_frame(type, payload, descriptors=descriptors)


class Fuzz(Case):
    def rounds(self, count, play):
        """Each round has dice of its own. Gives the outcomes that `play` reported."""
        outcomes = set()
        for round in range(math.ceil(count * SCALE)):
            try:
                outcomes.add(play(random.Random(f"{SEED} {round}")))
            except Exception as cause:
                raise AssertionError(f"in round {round} of FUZZ_SEED={SEED}") from cause
        return outcomes

    def outcome(self, call, *arguments):
        """Only a sound HawserError may be raised."""
        try:
            call(*arguments)
        except hawser.HawserError as failure:
            return self.code_of(failure)
        return "fine"

    def code_of(self, failure):
        code, message = failure.code.removeprefix("HAWSER_"), str(failure)
        self.assertIn(code, CODES)
        # It can be printed, and passed on in a frame.
        self.assertLess(len(message.encode()), 20_000)
        self.assertNotIn("Could not serve", message)
        return code

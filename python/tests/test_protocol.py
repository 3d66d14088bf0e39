"""The samples in docs/protocol.md. packages/core/test/protocol.test.js reads the same ones."""

import json
import socket
import unittest
from unittest import mock

from hawser import _packets as wire
from hawser._calls import Calls
from hawser._capabilities import (
    Address,
    Key,
    decode_address,
    decode_key,
    encode_address,
    encode_key,
)
from hawser._errors import error
from hawser._frames import STEP, FrameParser, encode_json
from hawser._link import Link
from hawser._meeting.preamble import encode_preamble
from hawser._meeting.proof import FEATURES, prove_as_dialler, prove_as_listener
from hawser._running import run
from hawser._terms import negotiate
from hawser._waiting import Deadline, Monitor
from samples import DIALLER, LISTENER, SAMPLES, SECRET


class Protocol(unittest.TestCase):
    def setUp(self):
        ours, self.theirs = socket.socketpair()
        self.link = Link(ours)
        self.addCleanup(self.link.close)
        self.addCleanup(self.theirs.close)

    def test_addresses_and_keys(self):
        address = Address(SECRET, LISTENER, None, (("192.0.2.1", 7000),))
        self.assertEqual(decode_address(SAMPLES["address"]), address)
        self.assertEqual(encode_address(address).encode(), SAMPLES["address"])
        self.assertEqual(decode_key(SAMPLES["key"]), Key(LISTENER, "cc" * 16))
        self.assertEqual(encode_key(Key(LISTENER, "cc" * 16)).encode(), SAMPLES["key"])
        self.assertEqual(encode_preamble(0, False), SAMPLES["preamble"])

    def test_the_proof(self):
        self.theirs.sendall(SAMPLES["listener-hello"] + SAMPLES["listener-proof"])
        with mock.patch("secrets.token_hex", return_value="11" * 16):
            self.assertEqual(
                run(prove_as_dialler, self.link, DIALLER, Address(SECRET), Deadline("", 5)),
                LISTENER,
            )
        hello = {**json.loads(SAMPLES["dialler-hello"][8:]), "features": FEATURES}
        self.assertEqual(self.theirs.recv(999), encode_json(STEP, hello) + SAMPLES["dialler-proof"])

    def test_the_proof_of_a_listener(self):
        self.theirs.sendall(SAMPLES["dialler-hello"] + SAMPLES["dialler-proof"])
        with mock.patch("secrets.token_hex", return_value="22" * 16):
            theirs = run(
                prove_as_listener, self.link, LISTENER, lambda: [b"", SECRET], Deadline("", 5)
            )
        self.assertEqual(theirs, DIALLER)
        hello = {**json.loads(SAMPLES["listener-hello"][8:]), "features": FEATURES}
        self.assertEqual(
            self.theirs.recv(999), encode_json(STEP, hello) + SAMPLES["listener-proof"]
        )

    def test_the_terms(self):
        terms = SAMPLES["offers"] + SAMPLES["results"]
        self.theirs.sendall(terms)
        self.link.parser.trusted = True
        self.assertEqual(run(negotiate, self.link, Deadline("", 5)), (8 << 20, {}))
        self.assertEqual(self.theirs.recv(999), terms)

    def test_a_call(self):
        Calls(self.link, Monitor()).ask("attach", {"id": 3, "secret": "cc" * 16})
        self.assertEqual(self.theirs.recv(999), SAMPLES["attach"])

    def test_packets(self):
        envelope = wire.Envelope(1, 0, 5_000_000_000, wire.LONG_CTS, "control")
        extent = wire.Extent(6, 4096, 512, (5, 1))
        atomic = wire.Atomic(6, wire.COMPARE_SWAP, 16, b"\xff" * 4, b"\2\0\0\0")
        for name, word, body in [
            ("message", 7, b"hello"),
            ("refusal", 9, wire.encode_error(error("CLOSED", "No"))),
            ("envelope", 7, envelope.encode()),
            ("get", 9, extent.encode()),
            ("atomic", 9, atomic.encode()),
        ]:
            self.assertEqual(
                wire.encode_packet(wire.Packet[name.upper()], word, body), SAMPLES[name]
            )
        self.assertEqual(wire.Envelope.decode(SAMPLES["envelope"][16:]), envelope)
        self.assertEqual(wire.Extent.decode(SAMPLES["get"][16:]), (extent, b""))
        self.assertEqual(wire.Atomic.decode(SAMPLES["atomic"][16:]), atomic)

    def test_frames_may_be_cut_anywhere(self):
        frames, parser, payloads = [SAMPLES["attach"], SAMPLES["get"]], FrameParser(), []
        parser.trusted = True
        for byte in b"".join(frames):
            parser.feed(bytes([byte]))
            if frame := parser.next():
                payloads.append(frame.payload)
        self.assertEqual(payloads, [each[8:] for each in frames])

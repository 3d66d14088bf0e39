"""What is read before there is a peer, and CUDA keys. Nothing here dials what it has decoded."""

import base64
import contextlib
import json
import os
import socket
import struct
from collections import Counter
from unittest import mock

from fuzzing import CODES, Fuzz, graft, mangle, odd, spoil
from hawser import _packets as wire
from hawser._calls import Parcel
from hawser._capabilities import Address, _checksum, decode_address, decode_key
from hawser._cuda import mapping
from hawser._errors import error
from hawser._fields import Fields
from hawser._frames import STEP, WAKE, FrameParser, encode_frame, encode_json
from hawser._link import Link
from hawser._meeting.meetings import Meetings
from hawser._meeting.places import to_address, to_place
from hawser._meeting.preamble import check_preamble
from hawser._meeting.proof import prove_as_dialler
from hawser._running import run
from hawser._waiting import Deadline
from rig import HAS_TLS, PATIENCE
from samples import DIALLER, LISTENER, SAMPLES, SECRET


def seal(sort, body):
    text = f"hawser-{sort}.1.{base64.urlsafe_b64encode(body).decode().rstrip('=')}"
    return f"{text}.{_checksum(text)}"


class Texts(Fuzz):
    def check_address(self, address):
        """It holds only what the socket module takes."""
        self.assertTrue(address.path is None or os.fsencode(address.path).startswith(b"/"))
        self.assertNotIn("\0", address.path or "")
        for host, port in address.hosts:
            self.assertTrue(isinstance(host, str) and host and "\0" not in host)
            self.assertTrue(type(port) is int and 0 < port < 65536)

    def test_a_changed_address_or_key_is_refused_and_not_repeated(self):
        def play(dice):
            sort, decode = dice.choice([("address", decode_address), ("key", decode_key)])
            text = mangle(dice, SAMPLES[sort])
            if text.decode("latin-1").strip() != SAMPLES[sort].decode():
                with self.fails("INVALID_ARGUMENT", "^(Expected a|This \\w+ has been cut)"):
                    decode(dice.choice([text, text.decode("latin-1")]))

        self.rounds(1000, play)

    def test_a_sealed_address_of_any_content_is_sound_or_refused(self):
        fields = {"secret": "ab", "incarnation": LISTENER, "path": "/a", "hosts": [["a", 1]]}

        def play(dice):
            body = json.dumps(graft(dice, fields)).encode()
            text = seal("address", body if dice.random() < 0.9 else mangle(dice, body))
            return self.outcome(lambda: self.check_address(decode_address(text)))

        self.assertEqual(self.rounds(2000, play), {"fine", "INVALID_ARGUMENT"})

    def test_a_sealed_key_of_any_content_is_sound_or_refused(self):
        def play(dice):
            text = seal("key", mangle(dice, bytes(32)))
            return self.outcome(lambda: self.assertEqual([*map(len, decode_key(text))], [32, 32]))

        self.assertEqual(self.rounds(300, play), {"fine", "INVALID_ARGUMENT"})

    def test_any_place_is_sound_or_refused(self):
        def play(dice):
            arguments = [odd(dice) if dice.random() < 0.4 else None for _ in range(5)]
            return self.outcome(lambda: self.check_address(to_address(*arguments)))

        self.assertEqual(self.rounds(5000, play), {"fine", "INVALID_ARGUMENT"})

    def test_any_place_to_listen_is_sound_or_refused(self):
        def play(dice):
            return self.outcome(
                to_place, *[odd(dice) if dice.random() < 0.4 else None for _ in "123"]
            )

        self.assertEqual(self.rounds(2000, play), {"fine", "INVALID_ARGUMENT"})


class Handshake(Fuzz):
    STEPS = (
        SAMPLES["listener-hello"],
        SAMPLES["listener-proof"],
        encode_json(STEP, {"meeting": "m"}),
        SAMPLES["offers"],
        SAMPLES["results"],
    )

    def setUp(self):
        nonce = mock.patch("secrets.token_hex", return_value="11" * 16)
        nonce.start()
        self.addCleanup(nonce.stop)

    def shake(self, frames):
        ours, theirs = socket.socketpair()
        with theirs, contextlib.closing(Link(ours)) as link:
            theirs.sendall(b"".join(frames))
            theirs.shutdown(socket.SHUT_WR)
            deadline = Deadline("connect", PATIENCE)
            incarnation = run(prove_as_dialler, link, DIALLER, Address(SECRET), deadline)
            self.assertEqual(incarnation, LISTENER)
            run(Meetings().hold, LISTENER, link, DIALLER, True, self.make_peer, deadline)

    @staticmethod
    def make_peer(terms):
        "".join(terms.unusable.values()).encode()
        return mock.MagicMock()

    def test_any_preamble_is_ours_or_refused(self):
        def play(dice):
            return self.outcome(
                check_preamble, mangle(dice, SAMPLES["preamble"])[:8], False, "there"
            )

        self.assertEqual(
            self.rounds(1000, play),
            {"fine", "PROTOCOL", "ACCESS_DENIED" if HAS_TLS else "UNSUPPORTED"},
        )

    def test_a_spoiled_step_is_harmless_or_refused(self):
        def play(dice):
            steps = list(self.STEPS)
            turn = dice.randrange(len(steps))
            steps[turn] = spoil(dice, steps[turn])
            return self.outcome(self.shake, steps)

        self.assertEqual(
            self.rounds(1000, play), {"fine", "PROTOCOL", "ACCESS_DENIED", "PEER_LOST"}
        )

    def test_a_stranger_has_no_frame_kept(self):
        with self.fails("PROTOCOL", "before"):
            self.shake([encode_frame(WAKE), *self.STEPS])

    def test_frames_ahead_of_the_terms_do_not_pile_up(self):
        self.shake([*self.STEPS[:4], encode_frame(WAKE) * 256, self.STEPS[4]])
        with self.fails("PROTOCOL", "too many"):
            self.shake([*self.STEPS[:4], encode_frame(WAKE) * 257])

    def test_descriptors_that_no_frame_claims_do_not_pile_up(self):
        parser = FrameParser()
        parser.trusted = True
        with self.fails("PROTOCOL", "belong to no frame"):
            for _ in range(2):
                parser.feed(encode_frame(WAKE), [os.open(os.devnull, os.O_RDONLY)])
                self.assertEqual([parser.next().type, parser.next()], [WAKE, None])

    def test_every_code_of_a_peer_is_kept(self):
        self.assertEqual([self.code_of(error(f"HAWSER_{code}", "")) for code in CODES], CODES)


class Packets(Fuzz):
    def test_what_is_decoded_can_be_used(self):
        """The connection takes these two exceptions for a malformed packet."""

        def use_envelope(body):
            envelope = wire.Envelope.decode(body)
            self.assertLessEqual(envelope.inline, envelope.byte_length)
            return wire.Extent(wire.message_exposure(envelope.id), 1, envelope.byte_length)

        uses = {
            "envelope": use_envelope,
            "get": lambda body: wire.Extent.decode(body)[0],
            "atomic": wire.Atomic.decode,
        }

        def use(name, body):
            try:
                decoded = uses[name](memoryview(body))
            except (struct.error, UnicodeError):
                raise error("PROTOCOL", "") from None
            self.assertTrue(type(decoded.offset) is int and 0 <= decoded.offset < 2**53)
            decoded.encode()

        def play(dice):
            name = dice.choice(list(uses))
            return self.outcome(use, name, mangle(dice, SAMPLES[name][16:]))

        self.assertEqual(self.rounds(5000, play), {"fine", "PROTOCOL"})


class CudaKeys(Fuzz):
    """The driver is a mock that keeps count."""

    def test_a_spoiled_key_maps_only_inside_its_block_and_leaves_nothing_behind(self):
        shared = {"id": 1, "uuid": "u", "offset": 8, "size": 128}
        forms = [
            {"key": {**shared, "sort": "ipc", "handle": "00" * 64}, "answer": {}},
            {"key": {**shared, "sort": "ipc"}, "answer": {"handle": "00" * 64}},
            {"key": {**shared, "sort": "vmm"}, "answer": {"sizes": [64, 64]}},
        ]
        calls, device = mock.Mock(), mock.MagicMock(ordinal=0, current=contextlib.nullcontext)
        made, chores = [], []

        def driver(name, *arguments, code=None):
            made.append((name, *arguments))
            return 0

        def play(dice):
            form = dict(dice.choice(forms))
            part = dice.choice(["key", "answer"])
            form[part] = graft(dice, form[part])
            answers = [Parcel(form["answer"], [mock.NonCallableMock()] * 2), Parcel()]
            calls.request = mock.AsyncMock(side_effect=answers)
            made.clear()
            outcome = self.outcome(
                lambda: run(
                    mapping.map_key, Fields(form["key"]), 16, None, calls, Deadline("", None)
                )
            )
            while chores:
                chores.pop()()
            for name, *arguments in made:
                if name == "cuMemMap":
                    self.assertLessEqual(sum(arguments[:2]), form["key"]["size"])
            count = Counter(name for name, *_ in made)
            if outcome == "fine":
                self.assertLessEqual(form["key"]["offset"] + 16, form["key"]["size"])
            self.assertEqual(count["cuMemMap"], count["cuMemUnmap"])
            self.assertEqual(count["cuMemAddressReserve"], count["cuMemAddressFree"])
            self.assertEqual(count["cuMemAlloc_v2"], count["cuMemFree_v2"])
            return outcome

        parts = {
            "ask": driver,
            "call": driver,
            "after_collection": lambda _, chore: chores.append(chore),
        }
        with mock.patch.multiple(mapping, device_with=lambda _: device, **parts):
            self.assertEqual(self.rounds(500, play), {"fine", "PROTOCOL", "UNSUPPORTED"})

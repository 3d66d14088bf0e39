"""Two connections talk over a socket pair, and one frame of the far one is spoiled."""

import socket
import threading
from types import SimpleNamespace

import hawser
from fuzzing import Fuzz, spoil
from hawser import _packets as wire
from hawser._capabilities import decode_key
from hawser._frames import FrameParser, encode_frame
from hawser._link import Link
from hawser._responder import Exposure
from hawser._running import run
from hawser._terms import WINDOW_BYTES, Terms
from hawser._waiting import Deadline
from rig import PATIENCE, pattern

#: A frame that was cut short, or misdirected, leaves a call waiting. Then the far side hangs up.
HANG_UP_SECONDS = 0.02


class Pair:
    """Of `memory`, near offers the middle to be written, and the end to be read."""

    def __init__(self, turn=None, dice=None):
        ends = socket.socketpair()
        self.near, self.far = (self.peer_on(end) for end in ends)
        self.near.id = self.far._exports.incarnation
        self.far.id = self.near._exports.incarnation
        self.memory = memoryview(bytearray(pattern(256)))
        self.keys = [
            self.near.export(self.memory[64:128]),
            self.near.export(self.memory[192:], access="read"),
        ]
        self.link = self.far._connection.link
        self.write = self.link.write
        self.link.write = self.note
        self.sent = 0
        self.turn, self.dice = turn, dice
        self.timer = threading.Timer(HANG_UP_SECONDS, self.hang_up)
        for peer in (self.near, self.far):
            peer._connection.start()

    @staticmethod
    def peer_on(end):
        context, link = hawser.open(), Link(end)
        link.parser.trusted = True
        return context._make_peer(link, "", None, Terms(WINDOW_BYTES, {}))

    def note(self, frames, descriptors=()):
        parser = FrameParser()
        parser.trusted = True
        parser.feed(frames)
        while frame := parser.next():
            whole = encode_frame(frame.type, frame.payload, descriptors=len(descriptors))
            if self.sent == self.turn:
                whole = spoil(self.dice, whole)
                self.timer.start()
            self.sent += 1
            self.write(whole, descriptors)

    def hang_up(self):
        with self.far._connection.monitor:
            self.link.end()

    def announce(self, protocol, source):
        """A message of 64 bytes, the first 8 inline, as only Node sends them."""
        connection, region = self.far._connection, self.far.allocate(64)
        secret = decode_key(region.export()).secret
        envelope = wire.Envelope(protocol, 8, 64, protocol, source or secret)
        with connection.monitor:
            connection.outbox._unfinished[protocol] = SimpleNamespace()
            exposure = connection.outbox._exposures
            exposure[wire.message_exposure(protocol)] = Exposure(region._memory(), False)
            self.link.write(wire.encode_packet(wire.Packet.ENVELOPE, 1, envelope.encode()))
            self.link.write(wire.encode_packet(wire.Packet.FRAGMENT, 0, bytes(8)))
        return region


def messages(pair):
    pair.far.send(b"hello", 1)
    pair.near.receive(into=bytearray(8), timeout=PATIENCE)
    for protocol, source in [(wire.LONG_CTS, "control"), (wire.RUNTING_READ, None)]:
        with pair.announce(protocol, source):
            pair.near.receive(into=bytearray(64), timeout=PATIENCE)


def sending(pair):
    far = pair.far._connection

    def refuse(tag, body):
        far.inbox.on_envelope(tag, body)
        far.link.write(wire.encode_packet(wire.Packet.BLOCKED, 1 << 30))
        far.link.write(wire.encode_packet(wire.Packet.CANCEL, 1))
        far.link.write(wire.encode_packet(wire.Packet.CREDIT, 128))
        far.inbox.discard(tag, hawser.HawserError("HAWSER_ABORTED", "No."))

    far._packets[wire.Packet.ENVELOPE] = refuse
    pair.near.flush(timeout=PATIENCE)
    try:
        pair.near.send(b"", synchronous=True, timeout=PATIENCE)
    except hawser.HawserError as failure:
        if failure.code != "HAWSER_ABORTED":
            raise


def importing(pair):
    for data in (pair.far.allocate(64), bytearray(64)):
        key = pair.far.export(data)
        remote = pair.near.attach(key, timeout=PATIENCE)
        remote.put(bytes(8), 8, timeout=PATIENCE)
        remote.get(bytearray(8), 56, timeout=PATIENCE)
        remote.fetch_add(0, 1, timeout=PATIENCE)
        pair.far.revoke(key, timeout=PATIENCE)


def exporting(pair):
    remotes = [pair.far.attach(key, timeout=PATIENCE) for key in pair.keys]
    remotes[0].put(b"\xff" * 8, 56, timeout=PATIENCE)
    remotes[0].compare_swap(56, -1, 3, bits=64, timeout=PATIENCE)
    remotes[1].get(bytearray(8), 56, timeout=PATIENCE)


class Peers(Fuzz):
    def talk(self, script, turn=None, dice=None):
        pair = Pair(turn, dice)
        near, far = pair.near._connection, pair.far._connection
        try:
            script(pair)
            outcome = "fine"
        except hawser.HawserError as failure:
            outcome = self.code_of(failure)
            if str(failure).endswith("so it was disconnected."):
                self.assertTrue(pair.near.closed or pair.far.closed)
        finally:
            far.close()
            pair.timer.cancel()
            # Each thread outlives all that it was sent, and ends with the stream.
            for connection in (near, far):
                run(connection.wait_until, lambda: False, Deadline("end", PATIENCE))
        self.assertEqual(pair.memory[:64], pattern(256)[:64])
        self.assertEqual(pair.memory[128:], pattern(256)[128:])
        return pair.sent, self.code_of(near.failure) if near.failure else outcome

    def fuzz(self, script):
        frames, outcome = self.talk(script)
        self.assertEqual(outcome, "fine")
        outcomes = self.rounds(60, lambda dice: self.talk(script, dice.randrange(frames), dice)[1])
        self.assertIn("PROTOCOL", outcomes)

    def test_a_spoiled_message_ends_only_in_a_hawser_error(self):
        self.fuzz(messages)

    def test_a_spoiled_answer_to_a_sender_ends_only_in_a_hawser_error(self):
        self.fuzz(sending)

    def test_a_spoiled_answer_to_an_importer_ends_only_in_a_hawser_error(self):
        self.fuzz(importing)

    def test_a_spoiled_request_touches_nothing_that_was_not_offered(self):
        self.fuzz(exporting)

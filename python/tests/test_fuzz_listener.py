"""A real listener hears the dialler's side of the manual's samples, with one part spoiled."""

import contextlib
import socket
from unittest import mock

import hawser
from fuzzing import Fuzz, mangle, spoil
from hawser._frames import STEP, encode_json
from hawser._meeting import lobby, proof
from rig import PATIENCE
from samples import DIALLER, LISTENER, SAMPLES, SECRET

NONCE = "22" * 16
TERMS = [encode_json(STEP, {"name": "n"}), encode_json(STEP, {"meeting": "m"})]
TERMS += [SAMPLES["offers"], SAMPLES["results"], SAMPLES["message"]]


class Listening(Fuzz):
    def setUp(self):
        self.context = self.open()
        self.context._exports.incarnation = LISTENER
        self.path = str(self.folder() / "socket")
        self.context.listen(path=self.path, secret=SECRET)
        self.port = self.context.listen(host="127.0.0.1", port=0, secret=SECRET).port
        self.enter(mock.patch.object(lobby, "CALLER_SECONDS", 0.05))
        # Anything but a HawserError in the lobby would be logged.
        self.enter(self.assertNoLogs("asyncio"))

    def enter(self, manager):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        stack.enter_context(manager)

    def say(self, parts, tcp=False):
        """Gives all that comes back."""
        with socket.socket(socket.AF_INET if tcp else socket.AF_UNIX) as caller:
            caller.settimeout(PATIENCE)
            caller.connect(("127.0.0.1", self.port) if tcp else self.path)
            heard = b""
            with contextlib.suppress(ConnectionError):
                caller.sendall(b"".join(parts))
                with contextlib.suppress(OSError):
                    caller.shutdown(socket.SHUT_WR)
                while more := caller.recv(4096):
                    heard += more
            return heard

    def conversation(self, tcp):
        transcript = f"{DIALLER} {'11' * 16} {LISTENER} {NONCE} remote"
        remote = encode_json(STEP, {"proof": proof._sign(SECRET, "dialler", transcript)})
        start = [SAMPLES["dialler-hello"], remote if tcp else SAMPLES["dialler-proof"]]
        return [*([SAMPLES["preamble"]] if tcp else []), *start, *TERMS]

    def spoiled(self, dice, tcp):
        parts = self.conversation(tcp)
        turn = dice.randrange(len(parts))
        parts[turn] = (mangle if tcp and turn == 0 else spoil)(dice, parts[turn])
        return parts

    def test_the_samples_make_a_peer(self):
        for tcp in (False, True):
            with mock.patch("secrets.token_hex", return_value=NONCE):
                heard = self.say(self.conversation(tcp), tcp)
            peer = self.context.accept(timeout=PATIENCE)
            self.assertEqual((peer.id, peer.name, peer.receive(7).data), (DIALLER, "n", b"hello"))
            self.assertEqual(SAMPLES["listener-proof"] in heard, not tcp)

    def test_a_proof_from_a_unix_socket_is_worthless_at_a_port(self):
        with mock.patch("secrets.token_hex", return_value=NONCE):
            heard = self.say([SAMPLES["preamble"], *self.conversation(False)], True)
        self.assertTrue(heard.endswith(encode_json(STEP, {})))

    def test_a_recording_gets_no_proof_back_however_it_is_changed(self):
        def play(dice):
            tcp = dice.random() < 0.5
            return b"proof" in self.say(self.spoiled(dice, tcp), tcp)

        self.assertEqual(self.rounds(400, play), {False})

    def test_a_spoiled_step_costs_only_its_own_connection(self):
        def play(dice):
            tcp = dice.random() < 0.5
            return b"results" in self.say(self.spoiled(dice, tcp), tcp)

        with mock.patch("secrets.token_hex", return_value=NONCE):
            self.assertEqual(self.rounds(400, play), {False, True})
        with hawser.connect(path=self.path, secret=SECRET, name="last", timeout=PATIENCE):
            while (peer := self.context.accept(timeout=PATIENCE)).name != "last":
                self.code_of(peer.wait_closed(timeout=PATIENCE))

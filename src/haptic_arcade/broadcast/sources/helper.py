"""The helper service: a UDP socket on loopback, through which a game in any language rumbles."""

import contextlib
import math
import socket
import time
from dataclasses import dataclass

from haptic_arcade.broadcast.sources.source import Setting, parse_levels, parse_setting
from haptic_arcade.devices.device import Shaker
from haptic_arcade.devices.pads import Pads
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.protocol import CHANNELS, CONTROLLERS
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.tracks.limits import TrackError

USUAL_PORT = 47809
# A game pings every second.
SILENCE_S = 1.5
MAX_GAMES = 4096
MAX_MESSAGE_BYTES = 512


@dataclass
class _Game:
    seq: int
    """Of the last message that was applied."""
    heard_s: float
    message: bytes = b""
    faulty_seq: int = -1
    """A faulty message may be corrected under its number, or passed over."""


@dataclass
class _Motor:
    intensity: float = 0.0
    until_s: float = 0.0
    game: _Game | None = None


def _settings_of(body: str) -> list[Setting]:
    cells = body.split(",")
    if body.lower() == "ping":
        return []
    if len(cells) in (3, 4):
        return [parse_setting(cells)]
    if len(cells) == CHANNELS:
        return parse_levels(cells)
    raise TrackError("a message is ping, or controller,motor,intensity[,seconds], or six levels")


class Helper:
    def __init__(self, port: str, strengths: Strengths) -> None:
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._socket.bind(("127.0.0.1", int(port or USUAL_PORT)))
        except (OSError, ValueError, OverflowError) as error:
            self._socket.close()
            cause = getattr(error, "strerror", None) or "a port is a number up to 65535"
            raise ArcadeError(
                f"The helper cannot listen on port {port or USUAL_PORT}: {cause}. Use helper:PORT."
            ) from error
        self.name = f"the helper, on UDP 127.0.0.1:{self._socket.getsockname()[1]}"
        self._games: dict[object, _Game] = {}
        self._motors = [_Motor() for _ in range(CHANNELS)]
        self._pads, self._strengths = Pads(), strengths
        self._shakers: dict[int, Shaker] = {}

    def read(self, timeout_s: float) -> list[Setting]:
        settings: list[Setting] = []
        self._socket.settimeout(timeout_s)
        # Windows reports here that an earlier answer found nobody, or that a message was too long.
        with contextlib.suppress(OSError):
            data, sender = self._socket.recvfrom(MAX_MESSAGE_BYTES + 1)
            answer, settings = self._take(data, sender)
            self._socket.sendto(answer.encode() + b"\n", sender)
        now_s = time.monotonic()
        for channel, motor in enumerate(self._motors):
            if motor.game is not None and now_s - motor.game.heard_s > SILENCE_S:
                self._motors[channel] = _Motor()
                settings.append(Setting(*divmod(channel, 2), 0.0))
        self._shake(now_s)
        return settings

    def _take(self, data: bytes, sender: object) -> tuple[str, list[Setting]]:
        number, _, body = data.decode(errors="replace").strip().partition(" ")
        if not (number.isascii() and number.isdecimal() and len(data) <= MAX_MESSAGE_BYTES):
            return (
                f"NACK 0 a message starts with its number, and is at most {MAX_MESSAGE_BYTES} B",
                [],
            )
        seq, now_s = int(number), time.monotonic()
        game = self._games.pop(sender, None)
        is_silent = game is not None and now_s - game.heard_s > SILENCE_S
        if game is None or (is_silent and data != game.message):  # it may have been restarted
            game = _Game(seq - 1, now_s)
        self._games[sender] = game
        if len(self._games) > MAX_GAMES:
            del self._games[next(iter(self._games))]
        if seq <= game.seq:
            return f"ACK {seq}", []
        if seq not in (game.seq + 1, game.faulty_seq, game.faulty_seq + 1):
            return f"NACK {seq} {game.seq + 1} has to come first", []
        try:
            settings = _settings_of(body.strip())
        except TrackError as error:
            game.faulty_seq = seq
            return f"NACK {seq} {error}", []
        game.seq, game.heard_s, game.message = seq, now_s, data
        for each in settings:
            until_s = now_s + (math.inf if each.seconds is None else each.seconds)
            self._motors[2 * each.controller + each.motor] = _Motor(each.intensity, until_s, game)
        return f"ACK {seq}", settings

    def _shake(self, now_s: float) -> None:
        """Pad 1 is controller 0."""
        self._pads.poll()
        if self._pads.changed:
            self._pads.changed = False
            self._shakers = {pad.number - 1: Shaker(pad) for pad in self._pads.present}
            for pad in self._pads.present:
                pad.tune(self._strengths.pads, self._strengths.pad_thresholds)
        levels = [motor.intensity * (now_s < motor.until_s) for motor in self._motors]
        for n, shaker in self._shakers.items():
            if n < CONTROLLERS:
                shaker.shake((levels[2 * n], levels[2 * n + 1]), self._strengths.overall, now_s)

    def close(self) -> None:
        self._pads.close()
        self._socket.close()

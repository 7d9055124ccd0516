"""Two matches that play each other on a simulated clock, through the real messages."""

import math
import random
from collections import deque
from itertools import pairwise

import numpy as np
from msgspec import structs

from haptic_arcade.games.terms import Event
from haptic_arcade.netplay import wire
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.records import POSE_WIDTH, Frame
from haptic_arcade.servo.seat_spec import SeatSpec, parse_seat
from support.matches import request, samples_of

SLICE_S = 0.004
# IPv4 and TCP with timestamps, for the segment and again for its acknowledgement.
HEADER_BYTES = 2 * 52


def one_way_s(round_trip_s, chance):
    """Half the round trip, give or take a fifth, and up to 4 ms more."""
    return round_trip_s / 2 * chance.uniform(0.8, 1.2) + chance.uniform(0, 0.004)


class Line:
    """One direction of a TCP connection: late, uneven, and in order."""

    def __init__(self, twins, round_trip_s, seed):
        self.on_the_way = deque()
        self.sent_bytes = self.handovers = 0
        self.tamper = None
        self._twins, self._round_trip_s, self._chance = twins, round_trip_s, random.Random(seed)

    def send(self, packet):
        data = wire.framed(self.tamper(packet) if self.tamper else packet)
        assert len(data) - 2 <= wire.MAX_MESSAGE_BYTES
        self.sent_bytes += len(data) + HEADER_BYTES
        self.handovers += bool(packet.play and packet.play.hands_over)
        due_s = self._twins.time_s + one_way_s(self._round_trip_s, self._chance)
        self.on_the_way.append((due_s, data))

    def deliver(self, match):
        while self.on_the_way and self.on_the_way[0][0] <= self._twins.time_s:
            match.hear(wire.decode(self.on_the_way.popleft()[1][2:]))


class Twins:
    def __init__(
        self,
        game,
        round_trip_s,
        seats=("bot", "bot"),
        seed=0,
        seconds=None,
        keeps=False,
        **settings,
    ):
        """With `keeps`, each machine's records are kept."""
        self.time_s = 0.0
        self.is_cut = False
        self.doubled = self.lost = 0
        self.records = [], []
        self.lines = [Line(self, round_trip_s, f"{seed}/{side}") for side in (0, 1)]
        self.matches = []
        for side in (0, 1):
            pair = (
                parse_seat(seats[side]),
                SeatSpec("peer", peer_axes=parse_seat(seats[1 - side]).axes),
            )
            start = request(seed=seed, seconds=None if side else seconds, game=game, **settings)
            start = structs.replace(start, seats=pair[::-1] if side else pair)
            output = self.records[side].append if keeps else None
            self.matches.append(Match(start, output, {}, None, self.lines[side].send))
        self.games = [match.game for match in self.matches]
        self._undecided_s = 0.0
        self._patience_s = 0.6 * round_trip_s + 0.1
        self._each_tick = keeps or any(seat.startswith("virtual") for seat in seats)

    def step(self):
        self.time_s += SLICE_S
        for side, match in enumerate(self.matches):
            if not self.is_cut:
                self.lines[1 - side].deliver(match)
            if not (match.over or match.peer.holds_us):
                ticks = round(SLICE_S * match.rate_hz) if self._each_tick else 1
                for _ in range(ticks):
                    match.tick(round(SLICE_S * STEP_HZ) // ticks)
        deciding = self.games[0].decides + self.games[1].decides
        self.doubled += deciding > 1
        self._undecided_s = 0.0 if deciding else self._undecided_s + SLICE_S
        self.lost += self._undecided_s > self._patience_s and not self.matches[0].over

    def play(self, seconds):
        for _ in range(round(seconds / SLICE_S)):
            self.step()
        return self

    def play_until(self, condition, most_s=60):
        until_s = self.time_s + most_s
        while not condition():
            assert self.time_s < until_s, "it never happened"
            assert not any(match.peer.fault for match in self.matches), self.faults
            self.step()
        return self

    def play_out(self):
        """Give both results."""
        self.play_until(lambda: all(match.is_settled for match in self.matches), most_s=7200)
        return [match.result() for match in self.matches]

    @property
    def faults(self):
        return [match.peer.fault for match in self.matches]

    def events(self, side, name):
        return [record for record in self.records[side] if getattr(record, "name", "") == name]


def _frames(records):
    return [record for record in records if isinstance(record, Frame)]


def drawn_steps_m(records, body):
    """How far a body is drawn to move from each frame to the next, while it is in sight."""
    start = POSE_WIDTH * records[0].scene.followed_bodies.index(body.index)
    poses = [frame.poses[start : start + POSE_WIDTH] for frame in _frames(records)]
    return [math.dist(a[:3], b[:3]) for a, b in pairwise(poses) if a[7] and b[7]]


def strike_delays_s(records, player):
    """From each of a player's hits to the first sample of force that shows it.

    A hit cannot show while the force is already at the device's limit, and is left out.
    """
    limit_n = 0.999 * records[0].seats[player].peak_force_n
    samples = samples_of(_frames(records), player)
    times_s, forces_n = samples[:, 0], samples[:, 4:]
    delays_s = []
    for record in records:
        if isinstance(record, Event) and (record.name, record.player) == ("hit", player):
            first = np.searchsorted(times_s, record.time_s - 1e-6)
            felt = (
                np.linalg.norm(forces_n[first : first + 400] - forces_n[first - 1], axis=1) > 0.02
            )
            if len(felt) == 400 and np.linalg.norm(forces_n[first - 1]) < limit_n:
                delays_s.append(
                    times_s[first + felt.argmax()] - record.time_s if felt.any() else math.inf
                )
    return delays_s

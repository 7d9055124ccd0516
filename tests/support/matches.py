"""Matches and worlds to test with."""

import numpy as np

from haptic_arcade import Material, World
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.messages import Aids, Start
from haptic_arcade.servo.records import SAMPLE_WIDTH
from haptic_arcade.servo.seat_spec import parse_seat

ELASTIC = Material(restitution=1, friction=0)
NO_AIDS = Aids()


def boxed_world(material=ELASTIC, half_m=0.5):
    world = World()
    for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        world.add_plane((half_m * x, half_m * y), normal=(-x, -y), material=material)
    return world


def advance(world, seconds):
    """Step on, and return the contacts that began."""
    left, began = round(seconds * STEP_HZ), []
    while left:
        left -= world.step(left)
        began += [contact for contact in world.contacts() if contact.began]
    return began


def request(p1="bot", p2="bot", seed=0, seconds=None, game="air-hockey", aids=NO_AIDS, **settings):
    return Start(game, (parse_seat(p1), parse_seat(p2)), seed, seconds, settings, True, aids=aids)


class Played:
    """A match that a test plays by hand, with all that it gives out."""

    def __init__(self, game, p1="keys", p2="keys", pads=(), **settings):
        self.records = []
        pads = {pad.number: pad for pad in pads}
        self.match = Match(request(p1, p2, game=game, **settings), self.records.append, pads)
        self.game = self.match.game
        self.seat = self.match.seats[0]

    @property
    def time_s(self):
        return self.game.world.time_s

    def play(self, seconds):
        for _ in range(round(seconds * self.match.rate_hz)):
            self.match.tick(STEP_HZ // self.match.rate_hz)
        return self

    def play_until(self, condition, most_s=60):
        until_s = self.time_s + most_s
        while not condition():
            assert self.time_s < until_s, "it never happened"
            assert not self.match.over, "the match ended first"
            self.play(0.008)
        return self

    def of_kind(self, kind):
        return [record for record in self.records if type(record).__name__ == kind]

    def events(self, name):
        return [event for event in self.of_kind("Event") if event.name == name]

    def samples(self, player=0):
        return samples_of(self.of_kind("Frame"), player)

    def motors(self, player=0):
        return np.array([frame.seats[player].motors for frame in self.of_kind("Frame")])


class Table(Played):
    """Air hockey."""

    def __init__(self, p1="keys", p2="keys", pads=(), **settings):
        super().__init__("air-hockey", p1, p2, pads, **settings)
        self.puck = self.game.puck
        self.mallet = self.game.rink.mallets[0]

    def shoot(self, position, velocity):
        while not self.puck.enabled:
            self.play(0.02)
        self.puck.position, self.puck.velocity = position, velocity
        self.records.clear()
        return self


def samples_of(frames, player=0):
    """Rows of time, position and force."""
    rows = [frame.seats[player].samples for frame in frames]
    return np.concatenate(rows).reshape(-1, SAMPLE_WIDTH)

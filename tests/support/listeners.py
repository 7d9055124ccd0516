"""Bots that play without sight. They are given what `Senses` passes on, and never a game.

Each knows what practice would teach: the game's sounds, how far each step of the guide stands
for, and its own reaction time. With the guide off, it does what it can without.
"""

import math
import re
from collections import deque

from haptic_arcade.games.signals import LINED_UP, NOW, SIGNALS, STEPS, WAYS, signal_name
from haptic_arcade.physics.checks import within
from support import senses
from support.senses import REACTION_S, Pulse, Shake, Sound, sound_of

THOUGHT_S = 0.016
# Standard deviations, as shares of what was meant.
MOVE_ERROR, TIMING_ERROR = 0.15, 0.08
_POINTERS = {
    signal_name(way, step): (WAYS.index(way) // 2, (-1, 1, 1, -1)[WAYS.index(way)] * 0.75 * 2**step)
    for way in WAYS
    for step in range(1, STEPS + 1)
}
"""The axis of each, and how far along it, in the distance that counts as lined up."""
_SIDEWAYS = [LINED_UP, *(name for name, (axis, _) in _POINTERS.items() if axis == 0)]


def _pulse_of(cue):
    return Pulse(math.log(cue.duration_s), math.log(max(cue.levels_at(0.0))))


class Listener:
    """It acts by `hand`, `keys`, `walk` and `holds`."""

    seat = "mouse"
    lined_up_m = 0.0
    hand_m_s = 1.5

    def __init__(self, reactions, half_m, chance, is_guided):
        signals = SIGNALS if is_guided else {}
        self._pulses = {name: _pulse_of(signals[name].cue) for name in _SIDEWAYS if name in signals}
        self._pulses["knock"] = Pulse(math.log(0.08), 0.0)
        known = reactions | {name: signal.reaction for name, signal in signals.items()}
        self._known = {name: sound_of(it.sound) for name, it in known.items() if it.sound}
        self._half_m, self._chance = half_m, chance
        self.hand, self.keys, self.walk, self.holds = [0.0, 0.0], (0.0, 0.0), 0.0, set()
        """The hand is right and forward of where it began."""
        self._goal = [0.0, 0.0]
        self._trail = deque([(0.0, 0.0)], maxlen=round(REACTION_S / THOUGHT_S) + 1)
        self._now_s = self._deaf_until_s = 0.0
        self._is_guided = is_guided

    def think(self, percepts):
        self._now_s += THOUGHT_S
        for percept in percepts:
            if isinstance(percept, Sound):
                self._take(self._recognise(percept))
            elif isinstance(percept, Pulse):
                self._take(
                    min(self._pulses, key=lambda name: math.dist(self._pulses[name], percept))
                )
            elif isinstance(percept, Shake):
                self.on_shake(percept.level)
            else:
                self.on_speech(percept.text)
        self.act()

    def _recognise(self, heard):
        def unlikeness(name):
            known = self._known[name]
            return (
                ((heard.pitch - known.pitch) / senses.PITCH_ERROR_SEMITONES) ** 2
                + ((heard.rise - known.rise) / senses.PITCH_ERROR_SEMITONES) ** 2
                + ((heard.log_seconds - known.log_seconds) / senses.LENGTH_ERROR) ** 2
                + 4 * len(heard.timbre ^ known.timbre)
            )

        return min(self._known, key=unlikeness)

    def _take(self, name):
        if name not in SIGNALS:
            self.on_sound(name)
            return
        if self._now_s < self._deaf_until_s:
            return
        if name == NOW:
            self.on_now()
        elif name == LINED_UP:
            self.on_lined_up()
        else:
            axis, away = _POINTERS[name]
            self.on_pointer(axis, away * self.lined_up_m * self._chance.gauss(1, MOVE_ERROR))

    def on_pointer(self, axis, away_m):
        """It allows for how it has moved since the signal began."""
        self._goal[axis] = self._trail[0][axis] + away_m

    def on_lined_up(self):
        self._goal = list(self._trail[0])

    def on_now(self):
        return

    def on_sound(self, name):
        return

    def on_speech(self, text):
        return

    def on_shake(self, level):
        return

    def act(self):
        self._goal[0] = within(self._goal[0], self._half_m[0])
        self.hand = _toward(self.hand, self._goal, self.hand_m_s * THOUGHT_S)
        self._trail.append(self.hand)


def _toward(at, goal, most_m):
    share = min(most_m / (math.dist(at, goal) or 1.0), 1.0)
    return [part + share * (wanted - part) for part, wanted in zip(at, goal, strict=True)]


class ClassicListener(Listener):
    """Unguided, it keeps to the middle of its goal, which does better than chasing sounds."""

    lined_up_m = 0.035


class TableListener(Listener):
    """Unguided, it keeps to the middle too, and strikes when a serve to it is spoken."""

    lined_up_m = 0.025
    STRIKE_M, STRIKE_M_S, STRIKE_S = 0.45, 3.0, 0.2
    _struck_s, _serve_s = -math.inf, math.inf

    def on_now(self):
        self._struck_s, self._deaf_until_s = self._now_s, self._now_s + 2 * self.STRIKE_S
        self._goal = [self.hand[0], self.hand[1] + self.STRIKE_M]

    def on_speech(self, text):
        if text == "To you." and not self._is_guided:
            self._serve_s = self._now_s + 0.7

    def act(self):
        if self._now_s >= self._serve_s:
            self._serve_s = math.inf
            self.on_now()
        is_striking = self._now_s - self._struck_s < self.STRIKE_S
        self.hand_m_s = self.STRIKE_M_S if is_striking else Listener.hand_m_s
        if not is_striking and self._now_s < self._deaf_until_s:
            self._goal = [0.0, 0.0]
        self._goal[1] = min(max(self._goal[1], -0.08), 0.78)
        super().act()


class PongListener(Listener):
    """It counts its own steps, and reaches for the rest. Unguided, it stands before its target."""

    lined_up_m = 0.22
    hand_m_s = 3.4
    WALK_M_S = 4.8
    _body_m, _swung_s = 0.0, -math.inf

    def on_now(self):
        self._swung_s = self._now_s

    def act(self):
        self.holds = {"swing"} if self._now_s - self._swung_s < 0.1 else set()
        away_m = self._goal[0] - self._body_m
        self.walk = math.copysign(1.0, away_m) * (abs(away_m) > 0.4)
        self._body_m += self.walk * self.WALK_M_S * THOUGHT_S
        reached = within(away_m, self._half_m[0]), within(self._goal[1], self._half_m[2])
        self.hand = _toward(self.hand, reached, self.hand_m_s * THOUGHT_S)
        self._trail.append((self._body_m + self.hand[0], self.hand[1]))


class MazeListener(Listener):
    """It is not told where the holes are. Unguided, it creeps toward the side that is spoken."""

    lined_up_m = 0.015
    hand_m_s = 1.0
    TILT_PER_AWAY, CREEP_M, BRAKE_LEVEL = 0.55, 0.09, 0.25
    STUCK_S = 2.0
    _way = _level = _stirred_s = 0.0

    def on_pointer(self, axis, away_m):
        self._goal[0] = self.TILT_PER_AWAY * away_m

    def on_lined_up(self):
        self._goal[0] = 0.0

    def on_speech(self, text):
        if found := re.search("Hole (left|right)", text):
            self._way = 1 if found[1] == "right" else -1

    def on_sound(self, name):
        self._way = {"left-wall": 1, "right-wall": -1, "drop": 0}.get(name, self._way)
        if name == "too-fast":
            self._way *= -1

    def on_shake(self, level):
        self._level = level

    def act(self):
        if self._level or not self._way:
            self._stirred_s = self._now_s
        elif self._now_s - self._stirred_s > self.STUCK_S:  # it must have missed a wall's knock
            self._way, self._stirred_s = -self._way, self._now_s
        if not self._is_guided:
            self._goal[0] = self._way * self.CREEP_M * (self._level < self.BRAKE_LEVEL)
        super().act()


class ShuffleListener(Listener):
    """On keys. Unguided, it times the wind-up itself, and corrects that by the spoken power."""

    seat = "keys"
    lined_up_m = 0.015
    KEY_M_S, WANTED_POWER, LANES_M = 0.27, 92, (0.0, 0.09, -0.09, 0.17)

    def __init__(self, *knowledge):
        super().__init__(*knowledge)
        self._wind_up_s, self._throws = 1.7, 0
        self._turn = iter(())
        self._away_m, self._is_time = 0.0, False

    def on_pointer(self, axis, away_m):
        self._away_m = away_m

    def on_lined_up(self):
        self._away_m = 0.0

    def on_now(self):
        self._is_time = True

    def on_speech(self, text):
        if text.startswith("Your throw") and not self.holds:
            self._turn = self._take_turn()
        elif found := re.match(r"You: .*Power (\d+)", text):
            self._wind_up_s *= (self.WANTED_POWER / max(int(found[1]), 1)) ** 0.25

    def act(self):
        next(self._turn, None)

    def _press(self, keys, seconds):
        self.keys, until_s = keys, self._now_s + seconds
        while self._now_s < until_s:
            yield
        self.keys = (0.0, 0.0)

    def _slide(self, away_m):
        seconds = abs(away_m) / self.KEY_M_S + 0.03
        yield from self._press((math.copysign(1, away_m), 0.0), seconds * bool(away_m))

    def _take_turn(self):
        if not self._is_guided:
            before_m, lane_m = (self.LANES_M[(self._throws + n) % 4] for n in (-1, 0))
            before_m *= self._throws > 0
            yield from self._slide((lane_m - before_m) * self._chance.gauss(1, MOVE_ERROR))
        for _ in range(8 * self._is_guided):
            if not self._away_m:
                break
            yield from self._slide(self._away_m)
            yield from self._press((0.0, 0.0), 0.5)
        self._throws += 1
        self.holds, self._is_time = {"grip"}, False
        yield from self._press((0.0, 0.0), 0.2)
        # With the guide, its own sense of time serves only when it misses the signal.
        seconds = self._wind_up_s * self._chance.gauss(1 + 0.15 * self._is_guided, TIMING_ERROR)
        for _ in self._press((0.0, 1.0), seconds):
            if self._is_time:
                break
            yield
        self.holds = set()
        yield
        self.keys = (0.0, 0.0)

"""What a blind player gets of a match: sounds, speech and motor levels, all late and rough.

This is the only way from a match to a listener. It passes on no event's name or place.
"""

import heapq
import itertools
import math
from typing import NamedTuple

from haptic_arcade.games.terms import Event
from haptic_arcade.servo.records import Frame, Header

REACTION_S = 0.2
# Standard deviations.
REACTION_SPREAD_S = 0.03
PITCH_ERROR_SEMITONES = 1.0
LENGTH_ERROR = PULSE_ERROR = 0.15
MISSED_SHARE = 0.05
# A sound is lost if a louder one began this shortly before it.
MASKING_S = 0.06
WORD_S = 0.25
MOTOR_STEPS, FAINTEST_LEVEL = 4, 0.1


class Sound(NamedTuple):
    pitch: float
    """Of its first note, in semitones."""
    rise: float
    """From there to its last note."""
    log_seconds: float
    timbre: frozenset[str]


class Speech(NamedTuple):
    text: str


class Shake(NamedTuple):
    level: float


class Pulse(NamedTuple):
    """It is known only once it has ended."""

    log_seconds: float
    log_level: float


def sound_of(tones):
    first, last = tones[0], max(tones, key=lambda tone: tone.delay_s)
    timbre = {tone.wave for tone in tones}
    if sum(tone.delay_s == 0 for tone in tones) > 1:
        timbre.add("chord")
    seconds = max(tone.delay_s + tone.seconds for tone in tones)
    rise = 12 * math.log2((last.end_hz or last.hz) / first.hz)
    return Sound(12 * math.log2(first.hz), rise, math.log(seconds), frozenset(timbre))


class Senses:
    """Call it with every record. It has one speaker and one motor, or else the motor alone."""

    def __init__(self, player, chance, *, hears=True):
        self._player, self._chance, self._hears = player, chance, hears
        self._pulse_began_s = self._pulse_level = 0.0
        self._on_the_way, self._order = [], itertools.count()
        self._shake, self._masker = Shake(0.0), (-math.inf, 0.0)

    def __call__(self, record):
        if isinstance(record, Frame):
            self._feel(record.time_s, max(record.seats[self._player].motors))
        elif isinstance(record, Event) and self._hears:
            self._hear(record)
        elif isinstance(record, Header):
            self._scene = record.scene

    def take(self, time_s):
        while self._on_the_way and self._on_the_way[0][0] <= time_s:
            yield heapq.heappop(self._on_the_way)[-1]

    def _send(self, due_s, percept):
        heapq.heappush(self._on_the_way, (due_s, next(self._order), percept))

    def _feel(self, time_s, level):
        gauss = self._chance.gauss
        if (rough := round(MOTOR_STEPS * level) / MOTOR_STEPS) != self._shake.level:
            self._shake = Shake(rough)
            self._send(time_s + REACTION_S, self._shake)
        if level > FAINTEST_LEVEL:
            self._pulse_level = max(self._pulse_level, level)
            return
        # Ears are the finer sense, so it counts pulses only when it has nothing else.
        if self._pulse_level and not self._hears and self._chance.random() >= MISSED_SHARE:
            true = Pulse(math.log(time_s - self._pulse_began_s), math.log(self._pulse_level))
            felt = Pulse(*(gauss(part, PULSE_ERROR) for part in true))
            self._send(time_s + gauss(REACTION_S, REACTION_SPREAD_S), felt)
        self._pulse_began_s, self._pulse_level = time_s, 0.0

    def _hear(self, event):
        gauss = self._chance.gauss
        due_s = event.time_s + gauss(REACTION_S, REACTION_SPREAD_S)
        if event.words:
            self._send(due_s + WORD_S * len(event.words.split()), Speech(event.words))
        if not (tones := self._scene.reactions[event.name].sound):
            return
        loudness = event.strength * sum(tone.level for tone in tones if tone.delay_s == 0)
        masked_s, masker_loudness = self._masker
        if event.time_s - masked_s < MASKING_S and loudness < masker_loudness:
            return
        self._masker = event.time_s, loudness
        if self._chance.random() >= MISSED_SHARE:
            true = sound_of(tones)
            heard = true._replace(
                pitch=gauss(true.pitch, PITCH_ERROR_SEMITONES),
                rise=gauss(true.rise, PITCH_ERROR_SEMITONES),
                log_seconds=gauss(true.log_seconds, LENGTH_ERROR),
            )
            self._send(due_s, heard)

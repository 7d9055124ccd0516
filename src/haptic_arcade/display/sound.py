"""Mixes a match's sound to samples, so that every outlet gets the same signal."""

import functools
import math
import random
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from haptic_arcade.display.preferences import Preferences
from haptic_arcade.games.scene import MOTOR_HZ, Chimes, Music, Scene, Tone
from haptic_arcade.games.terms import Event
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.records import Frame, Header

Samples = NDArray[np.float32]

SAMPLE_HZ = 48_000
MAX_VOICES = 24
ATTACK_S = 0.001
MOTOR_GAIN = 0.22
MUSIC_GAIN = 0.55
# Music makes way for the guide, whose notes lie in the same range.
GUIDED_MUSIC_SHARE = 0.3
# Without fresh frames the hum stops, as a motor would, and so does the music.
FRAME_EXPIRY_S = 0.1
# Music keeps the match's time, so that it is the same in the speakers and in a fingerprint. Frames
# come unevenly, so it is moved only once this many in a row have found it this far out.
MUSIC_SLIP_S, MUSIC_SLIP_FRAMES = 0.02, 125


def _synthesise(tone: Tone) -> NDArray[np.float64]:
    time_s = np.arange(round(tone.seconds * SAMPLE_HZ)) / SAMPLE_HZ
    progress = time_s / tone.seconds
    hz = tone.hz * ((tone.end_hz or tone.hz) / tone.hz) ** progress
    cycles = np.cumsum(hz) / SAMPLE_HZ
    if tone.wave == "noise":
        steps = np.random.default_rng(0).uniform(-1, 1, int(2 * cycles[-1]) + 2)
        wave = np.interp(2 * cycles, np.arange(len(steps)), steps)
    else:
        wave = np.sin(2 * np.pi * cycles)
        if tone.wave == "square":
            wave = np.tanh(3 * wave)  # rounded, so that it does not alias
    envelope = np.minimum(time_s / ATTACK_S, 1) * np.exp(-3 * progress) * (1 - progress)
    return np.concatenate([np.zeros(round(tone.delay_s * SAMPLE_HZ)), tone.level * envelope * wave])


@functools.lru_cache(maxsize=64)
def _sound_of(tones: tuple[Tone, ...]) -> Samples:
    layers = [_synthesise(tone) for tone in tones]
    total = np.zeros(max(map(len, layers)), np.float32)
    for layer in layers:
        total[: len(layer)] += layer
    return total


@functools.lru_cache(maxsize=2)
def _loop_of(music: Music) -> Samples:
    """Notes that ring on past its end are heard at its start."""
    steps = max(len(part.notes) for part in music.parts)
    step_samples = round(music.step_s * SAMPLE_HZ)
    loop = np.zeros(steps * step_samples, np.float32)
    for part in music.parts:
        tone = part.tone
        for note in set(part.notes) - {None}:
            ratio = 2 ** ((note or 0) / 12)
            sound = _synthesise(
                structs.replace(tone, hz=tone.hz * ratio, end_hz=(tone.end_hz or tone.hz) * ratio)
            )[: len(loop)]
            for step in range(steps):
                if part.notes[step % len(part.notes)] == note:
                    start = step * step_samples
                    head, tail = sound[: len(loop) - start], sound[len(loop) - start :]
                    loop[start : start + len(head)] += head
                    loop[: len(tail)] += tail
    return loop


@functools.lru_cache(maxsize=64)
def _chime(chimes: Chimes, seed: int, number: int) -> tuple[int, Samples]:
    """The sample at which it starts, and its sound."""
    chance = random.Random(f"{seed}/{number}")
    start = round((number + chance.random()) / chimes.per_s * SAMPLE_HZ)
    return start, _sound_of((chance.choice(chimes.tones),))


def _chimes_from(first: int, count: int, chimes: Chimes, seed: int) -> Samples:
    ring_s = max(tone.delay_s + tone.seconds for tone in chimes.tones)
    earliest = max(math.floor((first / SAMPLE_HZ - ring_s) * chimes.per_s), 0)
    block = np.zeros(count, np.float32)
    for number in range(earliest, math.ceil((first + count) / SAMPLE_HZ * chimes.per_s)):
        start, sound = _chime(chimes, seed, number)
        part = sound[max(first - start, 0) : max(first + count - start, 0)]
        block[max(start - first, 0) :][: len(part)] += part
    return block


def _pan_of(event: Event, scene: Scene, screen_right: Vec3) -> float:
    if (pan := scene.reactions[event.name].pan) is not None:
        return pan
    across_m = sum(a * b for a, b in zip(event.at, screen_right, strict=True))
    return min(max(1.7 * across_m / scene.radius_m, -0.9), 0.9)


@dataclass(eq=False)
class _Voice:
    tones: tuple[Tone, ...]
    gains: tuple[float, float]
    played: int = 0


class SoundMixer:
    """One thread may call `hear` while another calls `render`."""

    def __init__(self) -> None:
        self.effects_volume = 1.0
        self.motor_volume = 1.0
        self.music_volume = 1.0
        self.is_mono = False
        self.screen_right: Vec3 = (1.0, 0.0, 0.0)
        self._header: Header | None = None
        self._listeners: list[int] = []
        self._arriving: deque[_Voice] = deque(maxlen=MAX_VOICES)
        self._voices: list[_Voice] = []
        self._motor_targets = self._motor_levels = (0.0, 0.0)
        self._frames_expire_at = 0
        self._rendered = self._music_slips = 0
        self._music_lead = 0
        """How many samples the match's time is ahead of those rendered."""
        self._music_level = 0.0

    def set_volumes(self, preferences: Preferences) -> None:
        self.effects_volume, self.music_volume = (
            preferences.effects_volume,
            preferences.music_volume,
        )
        self.motor_volume = preferences.motor_sound_volume
        self.is_mono = preferences.mono_sound

    def play(self, tones: tuple[Tone, ...], pan: float, strength: float = 1.0) -> None:
        """`pan` runs from -1, left, to 1, right."""
        if tones:
            angle = (1 + pan * (not self.is_mono)) * math.pi / 4  # constant power
            gains = (strength * math.cos(angle), strength * math.sin(angle))
            self._arriving.append(_Voice(tones, gains))

    def hear(self, record: object) -> None:
        if isinstance(record, Header):
            self._header, self._music_slips = record, MUSIC_SLIP_FRAMES
            self._listeners = [
                player
                for player, seat in enumerate(record.seats)
                if seat.is_person and not seat.feels_vibration
            ]
        elif isinstance(record, Event) and self._header is not None:
            self._react(record, self._header)
        elif isinstance(record, Frame):
            levels = [record.seats[player].motors for player in self._listeners] or [(0.0, 0.0)]
            self._motor_targets = max(left for left, _ in levels), max(right for _, right in levels)
            self._time_music(round(record.time_s * SAMPLE_HZ) - self._rendered)
            self._frames_expire_at = self._rendered + round(FRAME_EXPIRY_S * SAMPLE_HZ)

    def _time_music(self, lead: int) -> None:
        is_out = abs(lead - self._music_lead) > MUSIC_SLIP_S * SAMPLE_HZ
        if not self._music_level or self._music_slips >= MUSIC_SLIP_FRAMES:
            self._music_lead, is_out = lead, False
        self._music_slips = (self._music_slips + 1) * is_out

    def render(self, count: int) -> Samples:
        """The next `count` samples, as rows of left and right."""
        block = np.zeros((count, 2), np.float32)
        while self._arriving:
            self._voices.append(self._arriving.popleft())
        playing = []
        for voice in self._voices[-MAX_VOICES:]:
            part = _sound_of(voice.tones)[voice.played : voice.played + count]
            block[: len(part)] += np.outer(part * self.effects_volume, voice.gains)
            voice.played += count
            if len(part) == count:
                playing.append(voice)
        self._voices = playing

        is_running = self._rendered < self._frames_expire_at
        self._add_music(block, MUSIC_GAIN * self.music_volume * is_running)
        targets = self._motor_targets if is_running else (0.0, 0.0)
        if any(targets) or any(self._motor_levels):
            time_s = (self._rendered % SAMPLE_HZ + np.arange(count)) / SAMPLE_HZ
            levels = np.linspace(self._motor_levels, targets, count)  # a step would click
            block += self._hum_of(time_s, levels)
            self._motor_levels = targets
        self._rendered += count
        return np.tanh(block, out=block)

    def _hum_of(self, time_s: NDArray[Any], levels: NDArray[Any]) -> NDArray[Any]:
        """Rows of left and right, from the two motors' levels at those times."""
        hum: NDArray[Any] = np.sin(2 * np.pi * np.outer(time_s, MOTOR_HZ))
        hum *= MOTOR_GAIN * self.motor_volume * levels
        if self.is_mono:
            hum[:] = hum.sum(axis=1, keepdims=True) * math.sqrt(0.5)
        return hum

    def _add_music(self, block: Samples, level: float) -> None:
        if (header := self._header) is None:
            return
        is_guided, first = header.guided is not None, self._rendered + self._music_lead
        level *= GUIDED_MUSIC_SHARE if is_guided else 1.0
        scene, music = header.scene, None
        if level or self._music_level:
            if scene.music is not None:
                loop = _loop_of(scene.music)
                music = loop.take(first % len(loop) + np.arange(len(block)), mode="wrap")
            elif scene.chimes is not None and not is_guided:  # they might pass for its signals
                music = _chimes_from(first, len(block), scene.chimes, header.seed)
        if music is not None:
            block += (np.linspace(self._music_level, level, len(block)) * music)[:, None]
        self._music_level = level

    def _react(self, event: Event, header: Header) -> None:
        if (reaction := header.scene.reactions.get(event.name)) is not None:
            pan = _pan_of(event, header.scene, self.screen_right)
            self.play(reaction.sound, pan, event.strength)

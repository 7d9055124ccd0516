"""What the sync benchmark plays, and how it is heard. Thresholds were chosen on TUNING alone."""

import itertools
import re
from pydoc_data.topics import topics
from typing import NamedTuple

import numpy as np

from haptic_arcade.games.catalog import BUILT_IN
from support import sounds

KINDS = (*BUILT_IN, "speech", "music", "mixture", "sparse")
PART_S = 7200 // len(KINDS)
STREAM_FROM_S, STREAM_S, OTHER_S, CODEC_S = 240, 480, 360, 120
WORDS = re.findall(r"\b[a-z]{2,12}\b", " ".join(topics.values()))


class Material(NamedTuple):
    seed: int
    voice: str
    commentator: str


TUNING = Material(1000, "en-us", "en-gb+f3")
REPORTED = Material(9000, "en-gb-scotland+m3", "en-us+f2")


class Condition(NamedTuple):
    decay_s: tuple[float, float] | None = None
    echo_db: float = 0
    noise_below_db: float | None = None
    commentary_below_db: float | None = None
    gain_db: float = 0


CONDITIONS = {
    "stream": Condition(),
    "commentary": Condition(commentary_below_db=0),
    "room": Condition((0.3, 0.6), 0, 10),
    "quiet": Condition((0.3, 0.6), 0, 10, gain_db=-45),
    "noisy": Condition((0.3, 0.6), 0, 0),
    "hall": Condition((0.8, 1.2), 6, 10),
    "all": Condition((0.3, 0.6), 0, 0, 3),
}


def generate(kind, seed, seconds, voice):
    if kind in BUILT_IN:
        return sounds.game(kind, seed, seconds)
    if kind == "speech":
        return sounds.speech(seed, seconds, voice, WORDS)
    if kind == "music":
        return sounds.music(seed, seconds)
    if kind == "sparse":
        return sounds.knocks(seed, seconds, per_s=0.7)
    speech = sounds.speech(seed + 1, seconds, voice, WORDS)
    scored = sounds.mixed(speech, sounds.music(seed + 1, seconds), 6)
    return sounds.mixed(scored, sounds.knocks(seed + 1, seconds, per_s=1), 6)


def heard(samples, condition, chance, commentary):
    """Noise and commentary are set against the level of this very stretch of sound."""
    decay_s, echo_db, noise_below_db, commentary_below_db, gain_db = CONDITIONS[condition]
    seconds = len(samples) / sounds.SAMPLE_HZ
    if commentary_below_db is not None:
        start = chance.integers(len(commentary) - len(samples))
        samples = sounds.mixed(samples, commentary[start:], commentary_below_db)
    if decay_s:
        samples = sounds.in_room(samples, chance, chance.uniform(*decay_s), echo_db)
    if noise_below_db is not None:
        samples = sounds.mixed(samples, sounds.noise(chance, seconds), noise_below_db)
    # As 16 bits, which is all that a quiet microphone has.
    return np.round(samples * 10 ** (gain_db / 20) * 32768).astype(np.float32) / 32768


def streamed(samples, folder):
    """Re-encoded in stretches, by AAC and Opus in turn."""
    starts_s = range(0, len(samples) // sounds.SAMPLE_HZ, CODEC_S)
    codecs = itertools.cycle((sounds.AAC, sounds.OPUS))
    return np.concatenate(
        [sounds.reencoded(sounds.cut(samples, s, CODEC_S), next(codecs), folder) for s in starts_s]
    )


class Library:
    """A film with a part of each kind, and for each kind, more of it that is not in the film."""

    def __init__(self, material, folder):
        self._chance = np.random.default_rng(material.seed)
        self._commentary = sounds.speech(material.seed - 1, 200, material.commentator, WORDS)
        parts, self.streams, self.others = [], {}, {}
        for number, kind in enumerate(KINDS):
            seed = material.seed + 10 * number
            parts.append(generate(kind, seed, PART_S, material.voice))
            self.streams[kind] = streamed(sounds.cut(parts[-1], STREAM_FROM_S, STREAM_S), folder)
            self.others[kind] = streamed(generate(kind, seed + 5, OTHER_S, material.voice), folder)
        self.film = np.concatenate(parts)
        self.film_bands = sounds.bands(self.film)

    def excerpt(self, kind, seconds):
        """Sound from the film, as streamed, and its time there."""
        start_s = self._chance.uniform(0, STREAM_S - seconds)
        part_s = KINDS.index(kind) * PART_S + STREAM_FROM_S
        return sounds.cut(self.streams[kind], start_s, seconds), part_s + start_s

    def other(self, kind, seconds):
        return sounds.cut(self.others[kind], self._chance.uniform(0, OTHER_S - seconds), seconds)

    def heard(self, samples, condition):
        return heard(samples, condition, self._chance, self._commentary)

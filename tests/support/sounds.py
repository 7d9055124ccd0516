"""Seeded sounds to match, and what a stream and a room do to them. All are mono, at SAMPLE_HZ."""

import io
import subprocess
import wave

import numpy as np

from haptic_arcade.display import sound
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.records import Frame, Header
from haptic_arcade.sync.bands import BandMeter
from support.matches import request

SAMPLE_HZ = 16_000
AAC = ("-c:a", "aac", "-b:a", "24k", "-aac_coder", "fast")
OPUS = ("-c:a", "libopus", "-b:a", "12k", "-compression_level", "2")
_FFMPEG = ("ffmpeg", "-v", "error", "-y")


def count(seconds):
    return round(seconds * SAMPLE_HZ)


def cut(samples, start_s, seconds):
    return samples[count(start_s) : count(start_s) + count(seconds)]


def bands(samples):
    meter = BandMeter(SAMPLE_HZ)
    starts = range(0, len(samples), count(10))
    return np.concatenate([meter.push(samples[start : start + count(10)]) for start in starts])


def _raw(sample_hz=SAMPLE_HZ):
    return "-f", "f32le", "-ac", "1", "-ar", str(sample_hz)


def ffmpeg(*arguments, given=b""):
    command = [*_FFMPEG, *map(str, arguments)]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def write(path, samples, *options):
    ffmpeg(*_raw(), "-i", "-", *options, path, given=samples.astype(np.float32).tobytes())
    return path


def _decoded(*source, given=b""):
    return np.frombuffer(ffmpeg(*source, *_raw(), "-", given=given), np.float32)


def reencoded(samples, codec, folder):
    path = write(folder / ("coded.m4a" if codec == AAC else "coded.opus"), samples, *codec)
    return _decoded("-i", path)[: len(samples)]


def at_level(samples, rms=0.05):
    return (samples * (rms / max(samples.std(), 1e-9))).astype(np.float32)


def _match_blocks(game, seed, seconds):
    mixer, blocks, rendered = sound.SoundMixer(), [], 0
    mixer.set_volumes(Preferences())

    def hear(record):
        nonlocal rendered
        if isinstance(record, Event | Frame):
            due = round(record.time_s * sound.SAMPLE_HZ)
            # Frames only keep the music going, for which a few are enough.
            if isinstance(record, Frame) and 0 < due - rendered < 0.08 * sound.SAMPLE_HZ:
                return
            if due > rendered:
                blocks.append(mixer.render(due - rendered) @ np.float32([0.5, 0.5]))
                rendered = due
        if isinstance(record, Header | Event | Frame):
            mixer.hear(record)

    simulate(request(seed=seed, game=game, seconds=seconds), hear)
    return blocks


def game(name, seed, seconds):
    """Matches between bots, one after another."""
    chance, blocks = np.random.default_rng(seed), []
    while (left_s := seconds - sum(map(len, blocks)) / sound.SAMPLE_HZ) > 0:
        blocks += _match_blocks(name, int(chance.integers(1 << 30)), left_s + 1)
    given = np.concatenate(blocks).tobytes()
    return cut(_decoded(*_raw(sound.SAMPLE_HZ), "-i", "-", given=given), 0, seconds)


def speech(seed, seconds, voice, words):
    """Sentences of words drawn at random."""
    chance, words_per_minute = np.random.default_rng(seed), 165
    sentences = [
        " ".join(words[index] for index in chance.integers(len(words), size=chance.integers(4, 15)))
        for _ in range(round(seconds * words_per_minute / 60 / 7) + 3)
    ]
    command = ["espeak-ng", "-v", voice, "-s", str(words_per_minute), "--stdout", "--stdin"]
    text = "".join(f"{sentence.capitalize()}. " for sentence in sentences)
    with wave.open(io.BytesIO(subprocess.check_output(command, input=text.encode()))) as spoken:
        source = "-f", "s16le", "-ar", spoken.getframerate(), "-i", "-"
        given = spoken.readframes(count(2 * seconds))
    return cut(_decoded(*source, given=given), 0, seconds)


def _note(hz, seconds, attack_s, brightness):
    time_s = np.arange(count(seconds)) / SAMPLE_HZ
    partials = (
        brightness**number * np.sin(2 * np.pi * number * hz * time_s)
        for number in range(1, 7)
        if number * hz < SAMPLE_HZ / 2
    )
    envelope = np.minimum(time_s / attack_s, 1) * np.exp(-3 * time_s / seconds)
    return sum(partials) / brightness * envelope * np.minimum((seconds - time_s) / 0.02, 1)


def _knock(chance, seconds, hz, width_octaves):
    size = count(seconds)
    octaves_off = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / SAMPLE_HZ), 1) / hz)
    shape = np.exp(-((octaves_off / width_octaves) ** 2))
    hiss = np.fft.irfft(np.fft.rfft(chance.normal(size=size)) * shape, size)
    return at_level(hiss, 1) * np.exp(-6 * np.arange(size) / size)


def _add(track, start_s, samples):
    place = track[count(start_s) : count(start_s) + len(samples)]
    place += samples[: len(place)]


def _piece(chance, seconds):
    track, step_s = np.zeros(count(seconds)), 15 / chance.uniform(80, 140)
    scale_hz = chance.uniform(200, 300) * 2 ** (np.array([0, 2, 3, 5, 7, 8, 10, 12, 14, 15]) / 12)
    attack_s, brightness = chance.uniform(0.003, 0.04), chance.uniform(0.4, 0.75)
    melody = [_note(hz, 3 * step_s, attack_s, brightness) for hz in scale_hz]
    bass = [_note(hz / 4, 4 * step_s, 0.01, 0.7) for hz in scale_hz[:5]]
    kick, snare, hat = (
        _knock(chance, *drum) for drum in ((0.2, 80, 0.7), (0.15, 1500, 2), (0.05, 6000, 1))
    )
    for step in range(int(seconds / step_s)):
        for is_played, level, choices in (
            (step % 8 == 0, 1.0, [kick]),
            (step % 8 == 4, 0.7, [snare]),
            (step % 2 == 0, 0.25, [hat]),
            (step % 4 == 0, 0.5, bass),
            (chance.random() < (0.25 if step % 2 else 0.7), chance.uniform(0.4, 0.8), melody),
        ):
            if is_played:
                _add(track, step * step_s, level * choices[chance.integers(len(choices))])
    return track


def music(seed, seconds):
    """Pieces of two minutes: a tune and a bass that never repeat, over a drum machine."""
    chance = np.random.default_rng(seed)
    pieces = [_piece(chance, min(120, seconds - start_s)) for start_s in np.arange(0, seconds, 120)]
    return at_level(np.concatenate(pieces))


def knocks(seed, seconds, per_s=3.0):
    """A few sounds, again and again at random times, with silence between."""
    chance, track = np.random.default_rng(seed), np.zeros(count(seconds))
    kinds = [_knock(chance, chance.uniform(0.05, 0.4), 200 * 1.6**n, 1) for n in range(6)]
    for start_s in chance.uniform(0, seconds, round(per_s * seconds)):
        _add(track, start_s, chance.uniform(0.3, 1) * kinds[chance.integers(len(kinds))])
    return at_level(track)


def looped(samples, seconds):
    return np.resize(samples, count(seconds))


def noise(seed, seconds, slope=0.5):
    """Pink above 50 Hz, or white with no slope."""
    size = count(seconds)
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(size, np.float32))
    hz = np.fft.rfftfreq(size, 1 / SAMPLE_HZ).astype(np.float32)
    return at_level(np.fft.irfft(spectrum / np.maximum(hz, 50) ** slope, size))


def tone(hz, seconds):
    return at_level(np.sin(2 * np.pi * hz * np.arange(count(seconds)) / SAMPLE_HZ))


def mixed(samples, other, below_db):
    return samples + at_level(other[: len(samples)], samples.std() * 10 ** (-below_db / 20))


def in_room(samples, seed, decay_s, echo_db):
    """From a small speaker. Echoes fall 60 dB in `decay_s`, and sum to `echo_db` over the rest."""
    chance, time_s = np.random.default_rng(seed), np.arange(count(decay_s)) / SAMPLE_HZ
    response = chance.normal(size=len(time_s)) * np.minimum(time_s / 0.02, 1)
    response[chance.integers(count(0.004), count(0.06), 6)] += chance.normal(0, 10, 6)  # walls
    response *= 10 ** (-3 * time_s / decay_s)
    response *= 10 ** (echo_db / 20) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(samples) + len(response)).bit_length()
    hz = np.fft.rfftfreq(size, 1 / SAMPLE_HZ)
    speaker = hz**2 / np.hypot(hz**2, chance.uniform(100, 300) ** 2)
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(response, size) * speaker
    return np.fft.irfft(spectrum)[: len(samples)].astype(np.float32)


def at_rate(samples, rate):
    """As heard when `rate` seconds of it pass in each of the listener's."""
    places = np.arange(0, len(samples) - 1, rate)
    return np.interp(places, np.arange(len(samples)), samples).astype(np.float32)

import itertools

import numpy as np
import pytest
from msgspec import structs

from haptic_arcade.display.sound import SAMPLE_HZ, SoundMixer
from haptic_arcade.display.speaker import speakers
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.records import Frame, SeatFrame
from support.matches import Played, Table
from support.programs import eventually


def mixer_for(seat="mouse", **options):
    mixer = SoundMixer()
    mixer.hear(Table(seat, "bot", **options).records[0])
    return mixer


def loudness(mixer, seconds=0.08):
    return np.sqrt(np.mean(mixer.render(round(seconds * SAMPLE_HZ)) ** 2, axis=0))


def hit(x, strength=1.0):
    return Event("hit", 0, 0, (x, 0, 0), strength)


def test_an_impact_sounds_from_its_side_of_the_screen_and_as_hard_as_it_was():
    mixer = mixer_for()
    mixer.hear(hit(-0.5))
    left, right = loudness(mixer, 1)
    assert left > 3 * right > 0
    mixer.screen_right = (-1, 0, 0)
    mixer.hear(hit(-0.5, 0.25))
    assert loudness(mixer, 1)[1] == pytest.approx(left / 4, rel=0.15)
    assert not loudness(mixer).any()


def test_the_signal_does_not_depend_on_the_size_of_a_block_and_never_clips():
    whole, pieces = mixer_for(), mixer_for()
    for mixer in (whole, pieces):
        for _ in range(20):
            mixer.hear(hit(0.2))
    signal = whole.render(6400)
    assert np.array_equal(signal, np.concatenate([pieces.render(64) for _ in range(100)]))
    assert 0.9 < np.abs(signal).max() <= 1


def test_only_a_player_with_no_motors_hears_them_and_on_the_right_side(pads, plug):
    plug()
    frame = Frame(0, [], [0, 0], {}, [SeatFrame((1, 0), []), SeatFrame((0, 1), [])])
    with_mouse, with_pad = mixer_for(), mixer_for("pad", pads=pads.present)
    for mixer in (with_mouse, with_pad):
        mixer.hear(frame)
    left, right = loudness(with_mouse)
    assert 0.02 < left < 0.2
    assert right == 0
    assert not loudness(with_pad).any()
    with_mouse.render(SAMPLE_HZ // 10)
    with_mouse.render(256)
    assert not loudness(with_mouse).any()


def test_the_samples_reach_sdl(tmp_path, monkeypatch):
    file = tmp_path / "sound.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(file))
    mixer = mixer_for()
    mixer.hear(hit(0.5))
    with speakers(mixer):
        eventually(lambda: file.exists() and np.count_nonzero(np.fromfile(file, np.float32)) > 4000)
    left, right = np.abs(np.fromfile(file, np.float32).reshape(-1, 2)).max(axis=0)
    assert right > 3 * left > 0


def test_music_loops_without_a_seam_at_its_own_volume_and_only_while_play_goes_on():
    header, frame = Played("battle-pong", "bot", "bot").records
    mixer, music = SoundMixer(), header.scene.music
    mixer.hear(header)
    assert not loudness(mixer).any()

    steps, step_samples = itertools.count(), round(music.step_s * SAMPLE_HZ)

    def beats(count):
        blocks = []
        for _ in range(4 * count):
            mixer.hear(structs.replace(frame, time_s=next(steps) * step_samples / SAMPLE_HZ))
            blocks.append(mixer.render(step_samples)[:, 0])
        return np.concatenate(blocks)

    first, second = beats(64), beats(64)
    assert np.allclose(first[6000:], second[6000:], atol=1e-6)
    assert 0.05 < second.std() < abs(second).max() < 0.9
    bass = abs(np.fft.rfft(second[:SAMPLE_HZ]))
    assert bass[70:77].max() > 5 * np.median(bass[60:400])  # the low D
    mixer.music_volume = 0.25
    assert beats(64)[6000:].std() == pytest.approx(second.std() / 4, rel=0.1)
    mixer.render(SAMPLE_HZ // 10)
    assert not loudness(mixer).any()


def test_music_keeps_the_matchs_time_in_speakers_that_open_late_or_stall():
    header, frame = Played("battle-pong", "bot", "bot").records
    punctual, late, block = SoundMixer(), SoundMixer(), SAMPLE_HZ // 125
    heard = {punctual: [], late: []}
    for mixer, blocks in heard.items():
        mixer.hear(header)
        for number in range(500):
            mixer.hear(structs.replace(frame, time_s=number / 125))
            is_stalled = mixer is late and (number < 40 or 200 < number < 210)
            blocks.append(np.zeros((block, 2)) if is_stalled else mixer.render(block))
    same = [np.allclose(*pair) for pair in zip(*heard.values(), strict=True)]
    assert all(same[42:200])
    assert not any(same[210:300])
    assert all(same[340:])


@pytest.mark.parametrize("game", ["ghost-maze", "shuffleboard"])
def test_chimes_follow_the_seed_whatever_the_blocks_and_are_silent_with_the_guide(game):
    header, frame = Played(game, "bot", "bot").records[:2]

    def heard(block=480, **changes):
        mixer, blocks = SoundMixer(), []
        mixer.hear(structs.replace(header, **changes))
        for first in range(0, 3 * SAMPLE_HZ, block):
            mixer.hear(structs.replace(frame, time_s=first / SAMPLE_HZ))
            blocks.append(mixer.render(block)[:, 0])
        return np.concatenate(blocks)[4000:]

    assert 0.02 < abs(heard()).max() < 0.2
    assert np.allclose(heard(), heard(block=1500), atol=1e-6)
    assert abs(np.corrcoef(heard(), heard(seed=1))[0, 1]) < 0.3
    assert not heard(guided=0).any()

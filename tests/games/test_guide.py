"""The guide's signals, and whether a bot can play by them."""

import math
from itertools import pairwise

import numpy as np
import pytest

from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.sound import SoundMixer
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.glossary import glossary
from haptic_arcade.games.signals import LINED_UP, NOW, SHORTEST_GAP_S, SIGNALS
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.messages import Aids
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.recording.writer import Recorder
from support.blindfold import play_blind
from support.matches import Played, Table, request

GUIDED = Aids(guide=True)
CHASER = """
from haptic_arcade import Game

class Chaser(Game):
    players = 1

    def build(self):
        self.add_player(half_m=(0.2,))
        self.ball = self.world.add_disc((0.1, 0.5), radius_m=0.01, mass_kg=0.1)
        self.ball.velocity = (0, -0.2)

    def on_tick(self):
        self.scores[0] = self.random.randrange(1000)

    def target(self, player):
        self.random.random()
        return self.ball.position
"""


@pytest.fixture
def chaser(tmp_path):
    (path := tmp_path / "chaser.py").write_text(CHASER)
    return str(path)


def signals(played):
    return [event for event in played.of_kind("Event") if event.name in SIGNALS]


def gaps_s(events):
    return [late.time_s - early.time_s for early, late in pairwise(events)]


@pytest.mark.parametrize("game", BUILT_IN)
def test_it_changes_neither_the_match_nor_the_other_players_motors(game):
    plain, guided = (
        Played(game, "bot", "bot", aids=aids, seconds=6, seed=2) for aids in (Aids(), GUIDED)
    )
    assert plain.match.simulate() == guided.match.simulate()
    assert signals(guided)
    assert not signals(plain)
    assert not np.array_equal(plain.motors(), guided.motors())
    assert np.array_equal(plain.motors(-1), guided.motors(-1)) or game == "ghost-maze"
    assert min(gaps_s([each for each in signals(guided) if each.name != NOW])) >= SHORTEST_GAP_S


@pytest.mark.parametrize(
    ("player", "screen_right", "x", "name"),
    [
        (0, (1, 0, 0), -0.4, "guide-left-4"),
        (0, (1, 0, 0), 0.1, "guide-right-2"),
        (0, (1, 0, 0), 0.02, LINED_UP),
        (1, (-1, 0, 0), 0.1, "guide-left-2"),
        (1, (1, 0, 0), 0.1, "guide-right-2"),
        (0, (0, 1, 0), 0.1, "guide-back-2"),
    ],
)
def test_it_points_the_way_that_the_hand_must_move(player, screen_right, x, name):
    seats = ("bot", "mouse") if player else ("mouse", "bot")
    table = Table(*seats, aids=GUIDED, mode="classic")
    table.match.seats[player].face(screen_right, (-screen_right[1], screen_right[0], 0))
    table.shoot((x, 0), (0, 1.8 if player else -1.8)).play(0.3)
    assert (signals(table)[-1].name, signals(table)[-1].player) == (name, player)


def test_it_falls_silent_when_there_is_nothing_to_do():
    assert [each.name for each in signals(Played("shuffleboard", aids=GUIDED).play(3))] == [
        LINED_UP
    ] * 2


def test_a_game_with_only_a_target_is_told_where_and_how_soon(chaser):
    heard = signals(Played(chaser, aids=GUIDED).play(2.4))
    assert {each.name for each in heard} == {"guide-right-3"}
    assert gaps_s(heard)[0] > 2.5 * gaps_s(heard)[-1]


def test_a_target_that_draws_on_chance_does_not_change_the_match(chaser):
    plain, guided = (Played(chaser, aids=aids).play(0.2) for aids in (Aids(), GUIDED))
    assert plain.match.result() == guided.match.result()


def test_a_game_with_no_target_has_no_guide():
    played = Played("examples/wall.py", aids=GUIDED).play(0.2)
    assert not signals(played)
    assert played.records[0].guided is None


def test_a_recording_has_the_signals_and_their_sounds_but_does_not_count_them(tmp_path):
    recorder = Recorder(tmp_path / "guided.mcap")
    result = simulate(request(seconds=2, aids=GUIDED), recorder)
    recording = Recording(tmp_path / "guided.mcap")
    names = {event.name for event in recording.events}
    assert names & SIGNALS.keys()
    assert names <= recording.header.scene.reactions.keys()
    assert not result.events.keys() & SIGNALS.keys()


@pytest.mark.parametrize("mono", [False, True])
def test_left_is_lower_than_right_and_on_its_own_side_unless_in_mono(mono):
    pitches = []
    for side, name in enumerate(("guide-left-1", "guide-right-1")):
        mixer, reaction = SoundMixer(), SIGNALS[name].reaction
        mixer.set_volumes(Preferences(mono_sound=mono))
        mixer.play(reaction.sound, reaction.pan)
        sound = mixer.render(4800)
        loudness = np.abs(sound).mean(axis=0)
        assert loudness[side] / loudness[1 - side] == pytest.approx(1 if mono else 2.7, rel=0.1)
        pitches.append(np.abs(np.fft.rfft(sound[:, side])).argmax())
    assert pitches[1] > 1.3 * pitches[0]


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_glossary_explains_every_cue_and_sound(game):
    game_type = find_game(game)
    entries = glossary(game_type)
    assert all(entry.meaning and (entry.cue or entry.tones) for entry in entries)
    assert len({entry.title for entry in entries}) == len(entries)
    cues = {cue for touch in game_type.touches.values() for cue in touch if cue}
    sounds = {reaction.sound for reaction in game_type.reactions.values() if reaction.sound}
    assert cues <= {entry.cue for entry in entries}
    assert sounds <= {entry.tones for entry in entries}
    assert "Guide: lined up" in {entry.title for entry in entries}


@pytest.mark.parametrize("case", ["classic", "pong"])
def test_a_listener_returns_more_with_the_guide(case):
    guided, unguided = (play_blind(case, 1, guide=guide, seconds=60) for guide in (True, False))
    leads = [
        result.scores[player] - result.scores[1 - player] for result, player in (guided, unguided)
    ]
    assert leads[0] > max(leads[1], 0)


def test_a_listener_strikes_a_slow_puck_when_told():
    result, _ = play_blind("table", 0, guide=True, seconds=60)
    assert result.events["hit"] > 15
    assert "foul" not in result.events


def test_a_listener_who_lets_go_when_told_reaches_the_far_zones():
    result, player = play_blind("zones", 0, guide=True)
    assert result.scores[player] >= 5


def test_a_listener_is_quicker_through_the_maze_with_the_guide():
    guided, unguided = (
        play_blind("maze", 0, guide=guide, seconds=90)[0] for guide in (True, False)
    )
    assert guided.race_s < (unguided.race_s or math.inf)

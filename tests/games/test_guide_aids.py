"""The other aids: slower speeds, grip as a toggle, and each game's words."""

import math

import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.games.shuffleboard.commentary import throw_ending
from haptic_arcade.games.shuffleboard.scoring import Markings
from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.words import spoken
from haptic_arcade.servo.messages import Aids
from support.matches import Played, Table
from support.twins import Twins

HALF, TOGGLES = Aids(pace=0.5), Aids(grip_toggles=True)


def said(records):
    return [record.words for record in records if getattr(record, "words", "")]


def click(played, action="grip"):
    played.match.act(0, action, True)
    played.match.act(0, action, False)


@pytest.mark.parametrize(
    ("game", "settings", "ball_of"),
    [
        ("air-hockey", {"mode": "classic"}, lambda game: game.puck),
        ("air-hockey", {"mode": "table"}, lambda game: game.puck),
        ("battle-pong", {}, lambda game: game.arena.ball),
        ("examples/brick_breaker.py", {}, lambda game: game.ball),
    ],
)
def test_at_half_speed_a_serve_takes_the_same_path_in_twice_the_time(game, settings, ball_of):
    places = []
    for aids in (Aids(), HALF):
        played = Played(game, "keys", "bot", aids=aids, **settings)
        ball = ball_of(played.game)
        played.play_until(lambda ball=ball: ball.enabled).play(0.3 / aids.pace)
        places.append(ball.position)
    assert math.dist(*places) < 0.015


def test_at_half_speed_the_marble_takes_twice_as_long_to_the_wall():
    times_s = []
    for aids in (Aids(), HALF):
        maze = Played("ghost-maze", aids=aids, drop_speed=0.1)
        maze.seat.keys = (1.0, 0.0, False)
        maze.play_until(lambda maze=maze: abs(maze.game.marble.position[0]) > 0.4)
        times_s.append(maze.time_s - 3)
    assert times_s[1] == pytest.approx(2 * times_s[0], rel=0.03)


def test_at_half_speed_a_wind_up_twice_as_long_goes_as_far():
    stops = []
    for aids in (Aids(), HALF):
        board = Played("shuffleboard", aids=aids)
        board.match.act(0, "grip", True)
        board.seat.keys = (0.0, 1.0, False)
        board.play(1.2 / aids.pace).match.act(0, "grip", False)
        stops.append(board.play(4 / aids.pace).events("rest")[0].at[1])
    assert stops[1] == pytest.approx(stops[0], abs=0.06)


def test_a_speed_out_of_range_is_refused():
    with pytest.raises(ArcadeError, match="speed"):
        Played("air-hockey", aids=Aids(pace=0.0))


def test_times_with_help_are_kept_apart():
    all_aids = (Aids(), HALF, Aids(guide=True), Aids(True, 0.75), TOGGLES)
    courses = [Played("ghost-maze", aids=aids).records[0].course for aids in all_aids]
    assert len(set(courses)) == 4
    assert courses[0] == courses[-1]
    assert Played("air-hockey", aids=HALF).records[0].course == ""


def test_one_press_grips_and_the_next_throws():
    board = Played("shuffleboard", aids=TOGGLES)
    click(board)
    board.seat.keys = (0.0, 1.0, False)
    assert board.play(1).game.throw.gripped
    click(board)
    assert board.events("throw")


@pytest.mark.parametrize("interruption", ["pause", "reset"])
def test_a_toggled_grip_does_not_outlast(interruption):
    board = Played("shuffleboard", aids=TOGGLES)
    click(board)
    board.seat.keys = (0.0, 1.0, False)
    board.play(1)
    if interruption == "pause":
        board.match.hold(True)
        board.match.hold(False)
    else:
        click(board, "reset")
    assert not board.play(0.1).game.throw.gripped
    assert not board.events("throw")
    click(board)
    assert board.game.throw.gripped


def test_a_swing_is_never_a_toggle():
    pong = Played("battle-pong", "keys", "bot", aids=TOGGLES)
    for _ in range(2):
        click(pong.play(0.4), "swing")
    assert len(pong.events("swing")) == 2


@pytest.mark.parametrize(
    ("seats", "words"),
    [
        (("keys", "bot"), "Goal for opponent, 1 to 0."),
        (("bot", "keys"), "Goal for you, 1 to 0."),
        (("keys", "keys"), "Goal for player 2, 1 to 0."),
    ],
)
def test_words_name_the_players_for_whoever_listens(seats, words):
    assert said(Table(*seats).shoot((0, -0.99), (0, -2)).play(0.1).records) == [words]


def test_a_bots_own_business_is_not_spoken():
    pong = Played("battle-pong", "keys", "bot")
    pong.match.act(1, "gun", True)
    pong.match.act(0, "slow-mine", True)
    assert said(pong.records) == ["Slow mine."]


@pytest.mark.parametrize(
    ("at", "stays", "others", "words"),
    [
        ((0, -1.0), True, {}, "You: short."),
        ((0, 2.35), True, {4: (0.1, 2.4)}, "You: zone 2. Hit opponent's puck."),
        ((0, 2.54), True, {}, "You: a hanger."),
        ((0.1, 2.6), False, {4: None}, "You: over the end. Knocked off opponent's puck."),
        ((-0.33, 1.0), False, {1: (0, 2.0)}, "You: off the left side. Hit own puck."),
    ],
)
def test_how_a_throw_ended(at, stays, others, words):
    places = {puck: place for puck, place in {0: stays and at, **others}.items() if place}
    assert spoken(throw_ending(Markings.of(ShuffleSettings()), places, 0, at, others), 0) == words


def test_two_machines_at_half_speed_agree_on_what_is_said():
    twins = Twins("shuffleboard", 0.05, ("bot", "bot"), keeps=True, aids=HALF).play(14)
    assert not any(twins.faults)
    here, there = map(said, twins.records)
    assert here == there
    assert here[1].startswith("Player 1: ")
    host, guest = (game.status(side) for side, game in enumerate(twins.games))
    assert "Opponent's throw" in host
    assert "Your throw" in guest


def test_each_of_two_machines_hears_it_from_its_own_side():
    twins = Twins("air-hockey", 0.05, ("keys", "keys"), keeps=True).play(1.7)
    assert sorted(map(said, twins.records)) == [["To opponent."], ["To you."]]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("air-hockey", "You 0, opponent 0. First to 7."),
        ("ghost-maze", "Level 1 of 7. 0 seconds. Hole "),
        ("shuffleboard", "You 0, opponent 0. First to 15. Your throw, 4 left. The table is empty."),
        ("battle-pong", "Health: you 99, opponent 99. The ball is on your side. You hold the"),
    ],
)
def test_the_status(game, words):
    assert Played(game, "keys", "bot").game.status(0).startswith(words)

import random

import pytest

from haptic_arcade.games.air_hockey import AirHockey
from haptic_arcade.games.game import Move
from haptic_arcade.servo.match import simulate
from support.matches import Table, request

MODES = pytest.mark.parametrize("mode", ["classic", "table"])
MATCHES = 30


class Wanderer:
    def __init__(self, reach, chance: random.Random):
        self._reach, self._chance = reach, chance

    def act(self):
        if self._chance.random() > 0.06:
            return None
        x, y, _ = self._reach.centre
        across, along = (*self._reach.half_m, 0)[:2]
        spread = self._chance.uniform
        return Move((x + spread(-across, across), y + spread(-along, along), 0), 1.5)


def wins(better, worse, mode):
    """The two change ends after each match."""
    count = 0
    for seed in range(MATCHES):
        seats = (worse, better) if seed % 2 else (better, worse)
        result = simulate(request(*seats, seed, 1800, mode=mode))
        assert result.finished
        count += result.winner == 1 + seed % 2
    return count


@MODES
def test_hard_beats_easy_nine_times_in_ten(mode):
    assert wins("bot:hard", "bot:easy", mode) >= 0.9 * MATCHES


@MODES
def test_easy_beats_random_movement_nine_times_in_ten(mode, monkeypatch):
    own_bot = AirHockey.bot

    def bot(game, player, level, chance):
        if level == "easy":
            return own_bot(game, player, level, chance)
        return Wanderer(game.hands[player][1], chance)

    monkeypatch.setattr(AirHockey, "bot", bot)
    assert wins("bot:easy", "bot:medium", mode) >= 0.9 * MATCHES


@MODES
def test_hard_can_be_beaten_by_a_lesser_bot(mode):
    results = (simulate(request("bot:medium", "bot:hard", seed, mode=mode)) for seed in range(100))
    assert any(result.winner == 1 for result in results)


@pytest.mark.parametrize(
    "settings",
    [
        {"mode": "classic", "puck_speed": 0.6, "mallet_width": 0.3},
        {"mode": "classic", "puck_speed": 5, "mallet_width": 0.08},
        {"mode": "table", "top_speed": 2, "power_ups": False},
        {"mode": "table", "top_speed": 35},
    ],
)
@pytest.mark.parametrize("seat", ["bot:easy", "bot:hard"])
def test_every_bot_match_ends(seat, settings):
    for seed in range(3):
        result = simulate(request(seat, seat, seed, 3600, **settings))
        assert (result.finished, max(result.scores)) == (True, 7)


@MODES
def test_a_bot_on_a_virtual_hapkit_plays_to_the_end(mode):
    result = simulate(
        request("virtual:hapkit:bot:hard", "bot:easy", 1, 1800, mode=mode, first_to=2)
    )
    assert result.finished
    assert result.events["hit"] > 4


@pytest.mark.parametrize(("level", "delay_s"), [("easy", 0.3), ("hard", 0.16)])
def test_a_bot_takes_a_human_time_to_react(level, delay_s):
    table = Table(f"bot:{level}", mode="classic").shoot((0, 0), (0.1, 1.8)).play(0.35)
    table.shoot((0.3, 0.5), (0, -1.8))
    assert table.play(delay_s - 0.02).mallet.position[0] == pytest.approx(0, abs=1e-6)
    assert table.play(0.15).mallet.position[0] > 0.03


def test_the_seed_alone_decides_a_match():
    first, again, other = (simulate(request(seed=seed, seconds=30)) for seed in (5, 5, 6))
    assert first == again
    assert first.state_hash != other.state_hash

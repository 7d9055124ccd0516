import pytest

from haptic_arcade.servo.match import simulate
from support.matches import Table, request
from support.opponents import duel

MODES = pytest.mark.parametrize("mode", ["classic", "table"])


@MODES
@pytest.mark.parametrize("pair", [("hard", "easy"), ("easy", "random"), ("easy", "still")], ids=str)
def test_the_better_player_wins_nine_times_in_ten(pair, mode):
    """`scripts/bench bots` plays ten times as many."""
    assert sum(duel(*pair, seed, mode=mode)[0] for seed in range(20)) >= 18


@pytest.mark.parametrize(("mode", "likely_seed"), [("classic", 19), ("table", 40)])
def test_hard_can_be_beaten_by_a_lesser_bot(mode, likely_seed):
    assert any(duel("medium", "hard", seed, mode=mode)[0] for seed in (likely_seed, *range(200)))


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
    result = simulate(request(seat, seat, 1, 3600, **settings))
    assert (result.finished, max(result.scores)) == (True, 7)


@MODES
def test_a_bot_on_a_virtual_hapkit_plays_to_the_end(mode):
    result = simulate(
        request("virtual:hapkit:bot:hard", "bot:easy", 1, 1800, mode=mode, first_to=2)
    )
    assert result.finished
    assert result.events["hit"] > 4
    assert result.events.get("foul", 0) <= 1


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

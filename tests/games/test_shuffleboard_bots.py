import msgspec
import pytest

from haptic_arcade.games.shuffleboard.bots import SKILLS
from haptic_arcade.games.shuffleboard.planner import Problem, Shot, outcome, plan_throw
from haptic_arcade.games.shuffleboard.scoring import Markings
from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.shuffleboard.table import PEN_END_M, PLAY_LAYER, speed_to_slide
from haptic_arcade.servo.match import simulate
from support.matches import Played, request
from support.opponents import duel


def planned(places, is_last=False, seed=0):
    problem = Problem(Markings.of(ShuffleSettings()), places, 0, is_last, *SKILLS["hard"], seed)
    return plan_throw(msgspec.to_builtins(problem))


@pytest.mark.parametrize("friction", [0.03, 0.5])
@pytest.mark.parametrize("shot", [Shot(0.01, 2.0), Shot(0.03, 3.0), Shot(-0.2, 2.4)])
def test_a_trial_foretells_what_the_real_table_does(shot, friction):
    places = {4: (0.0, 1.5), 5: (0.06, 2.1), 1: (-0.1, 2.2)}
    board = Played("shuffleboard", friction=friction)
    table = board.game.table
    for number, at in {**places, 0: (shot.x, PEN_END_M)}.items():
        table.put(table.pucks[number], at, PLAY_LAYER)
    table.pucks[0].velocity = (0, speed_to_slide(shot.stop_y - PEN_END_M, friction))
    board.play_until(lambda: not table.sliding)
    foretold = outcome(places, 0, shot)
    assert foretold.keys() == table.places.keys()
    for number, at in foretold.items():
        assert at == pytest.approx(table.places[number], abs=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_it_knocks_off_a_hanger(seed):
    places = {4: (0.1, 2.54)}
    assert 4 not in outcome(places, 0, planned(places, seed=seed))


@pytest.mark.parametrize("seed", range(4))
def test_it_shields_its_own_hanger_unless_it_has_the_hammer(seed):
    places = {1: (0.1, 2.54)}
    block = planned(places, seed=seed)
    assert block.x == pytest.approx(0.1, abs=0.02)
    assert block.stop_y < 2.2 < planned(places, is_last=True, seed=seed).stop_y


@pytest.mark.parametrize(("rules", "matches"), [("knock-off", 10), ("zones", 20)])
def test_hard_beats_easy_nine_times_in_ten(rules, matches):
    wins = [
        duel("hard", "easy", seed, game="shuffleboard", rules=rules)[0] for seed in range(matches)
    ]
    assert sum(wins) >= 0.9 * matches


@pytest.mark.parametrize("kind", ["pantograph", "hapkit", "tilt"])
def test_a_bot_wins_on_every_virtual_device(kind):
    seat = f"virtual:{kind}:bot:hard"
    result = simulate(request(seat, "bot:easy", 1, 200, game="shuffleboard", first_to=2))
    assert result.winner == 1


@pytest.mark.parametrize(
    "settings", [{"friction": 0.02, "throw_gain": 0.5}, {"friction": 0.8, "throw_gain": 2}]
)
def test_a_bot_can_throw_at_either_end_of_the_settings(settings):
    result = simulate(
        request("bot:hard", "bot:easy", 2, 400, "shuffleboard", first_to=2, **settings)
    )
    assert (result.winner, result.events["grip"]) == (1, result.events["turn"])


def test_the_seed_alone_decides_a_match():
    first, again, other = (
        simulate(request(seed=seed, seconds=40, game="shuffleboard")) for seed in (5, 5, 6)
    )
    assert first == again
    assert first.state_hash != other.state_hash

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade import ArcadeError, Material, World
from haptic_arcade.physics import STEP_S
from support.matches import ELASTIC, advance, boxed_world

SPRINGY = Material(restitution=1, friction=0, stiffness_n_m=20_000)
angles = st.floats(0, math.tau)


def speed(body):
    return math.hypot(*body.velocity)


@pytest.mark.parametrize("material", [ELASTIC, SPRINGY], ids=["rigid", "springy"])
@pytest.mark.parametrize("start_m_s", [1.0, 8.0, 35.0])
def test_elastic_walls_keep_speed_over_a_thousand_bounces(material, start_m_s):
    world = boxed_world(material, half_m=0.2)
    puck = world.add_disc((0.01, 0), radius_m=0.03, mass_kg=0.03, material=ELASTIC, watched=True)
    puck.velocity = (0.6 * start_m_s, 0.8 * start_m_s)
    met = parted = 0
    while met < 1000 or parted < met:
        world.step(1000)
        met += sum(contact.began for contact in world.contacts())
        parted += sum(not contact.began for contact in world.contacts())
    assert speed(puck) == pytest.approx(start_m_s, rel=1e-3)


def test_an_elastic_ball_keeps_its_height_under_gravity():
    world = World(gravity=(0, 0, -9.81))
    world.add_plane((0, 0, 0), normal=(0, 0, 1), material=ELASTIC)
    ball = world.add_ball((0, 0, 0.22), radius_m=0.02, mass_kg=0.1, material=ELASTIC, watched=True)
    assert len(advance(world, 410)) > 1000
    heights = []
    for _ in range(2000):
        world.step()
        heights.append(ball.position[2])
    assert max(heights) == pytest.approx(0.22, rel=1e-3)


@given(st.floats(-1.2, 1.2), st.floats(0.02, 0.3), st.sampled_from([ELASTIC, SPRINGY]))
def test_a_small_ball_at_35_m_s_does_not_tunnel_through_a_thin_paddle(angle, gap_m, material):
    world = World()
    paddle = world.add_box((0, 0, 0), size_m=(0.001, 4, 4), material=material)
    paddle.velocity = (-10, 0)
    ball = world.add_ball((-gap_m, 0, 0), radius_m=0.002, mass_kg=0.05, material=ELASTIC)
    ball.velocity = (35 * math.cos(angle), 35 * math.sin(angle))
    advance(world, 0.04)
    assert ball.position[0] < paddle.position[0]


@given(st.floats(0.05, 0.5))
def test_two_small_balls_at_35_m_s_do_not_pass_through_each_other(gap_m):
    world = World()
    left, right = (
        world.add_ball((side * gap_m, 0), radius_m=0.002, mass_kg=0.01, material=ELASTIC)
        for side in (-1, 1)
    )
    left.velocity, right.velocity = (35, 0), (-35, 0)
    advance(world, 0.03)
    assert (left.velocity[0], right.velocity[0]) == pytest.approx((-35, 35))


@pytest.mark.parametrize("stiffness", [math.inf, 2000])
@pytest.mark.parametrize("restitution", [0.2, 0.5, 0.9])
def test_a_bounce_has_the_materials_restitution(restitution, stiffness):
    world = boxed_world(Material(restitution=restitution, stiffness_n_m=stiffness))
    puck = world.add_disc((0.4, 0), radius_m=0.03, mass_kg=0.1, material=ELASTIC)
    puck.velocity = (1, 0)
    advance(world, 0.3)
    assert puck.velocity[0] == pytest.approx(-restitution, abs=0.02)


def test_a_spring_contact_lasts_half_a_period_and_sinks_as_far_as_energy_allows():
    world = boxed_world(Material(restitution=1, stiffness_n_m=1000))
    puck = world.add_disc((0.46, 0), radius_m=0.03, mass_kg=0.1, material=ELASTIC)
    puck.velocity = (1, 0)
    depths = [puck.position[0] - 0.47 for _ in range(400) if world.step()]
    assert max(depths) == pytest.approx(math.sqrt(0.1 / 1000), rel=0.01)
    assert sum(depth > 0 for depth in depths) * STEP_S == pytest.approx(math.pi / 100, rel=0.02)


@given(angles, st.floats(0.01, 1), st.floats(0, 1), st.floats(0, 1))
def test_a_collision_keeps_momentum_and_adds_no_energy(angle, mass_kg, restitution, friction):
    world, material = World(), Material(restitution=restitution, friction=friction)
    moving = world.add_disc(
        (-0.1, 0.05 * math.sin(angle)), radius_m=0.03, mass_kg=0.1, material=material
    )
    still = world.add_disc((0, 0), radius_m=0.03, mass_kg=mass_kg, material=material)
    moving.velocity = (3, 0)
    advance(world, 0.1)
    assert speed(still) > 0
    for axis, before in enumerate((0.3, 0)):
        after = 0.1 * moving.velocity[axis] + mass_kg * still.velocity[axis]
        assert after == pytest.approx(before, abs=1e-9)
    energy = sum(
        body.mass_kg * (speed(body) ** 2 + 0.5 * (0.03 * body.spin_rad_s[2]) ** 2)
        for body in (moving, still)
    )
    assert energy <= 0.1 * 9 + 1e-9


def test_a_crowd_keeps_its_energy_and_stays_apart_and_inside():
    world = boxed_world()
    discs = []
    for n in range(100):
        at = (0.09 * (n % 10) - 0.4, 0.09 * (n // 10) - 0.4)
        discs.append(world.add_disc(at, radius_m=0.02, mass_kg=0.03, material=ELASTIC))
        discs[-1].velocity = (3 * math.cos(n), 3 * math.sin(n))
    advance(world, 3)
    assert sum(speed(disc) ** 2 for disc in discs) == pytest.approx(900, rel=0.01)
    assert max(abs(part) for disc in discs for part in disc.position) <= 0.4801
    gaps = (math.dist(a.position, b.position) for a in discs for b in discs if a is not b)
    assert min(gaps) > 0.039


def test_a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed():
    world = World(gravity=(0, 0, -9.81))
    world.add_plane((0, 0, 0), normal=(0, 0, 1))
    ball = world.add_ball((0, 0, 0.02), radius_m=0.02, mass_kg=0.1)
    ball.velocity = (1.4, 0)
    advance(world, 1)
    assert ball.velocity == pytest.approx((1, 0, 0), abs=1e-6)
    assert ball.spin_rad_s[1] * 0.02 == pytest.approx(1)
    assert ball.position[2] == pytest.approx(0.02, abs=1e-5)


def test_a_ball_rolls_down_a_tilted_beam_at_five_sevenths_of_g_sine():
    world = World(gravity=(0, 0, -9.81))
    world.add_box((0, 0, 0), size_m=(4, 1, 0.02)).turn_to((0, 1, 0), 0.1)
    ball = world.add_ball((0.03 * math.sin(0.1), 0, 0.03 * math.cos(0.1)), radius_m=0.02, mass_kg=1)
    advance(world, 1)
    assert speed(ball) == pytest.approx(5 / 7 * 9.81 * math.sin(0.1), rel=0.005)


def test_spin_bends_a_bounce_by_no_more_than_friction_allows():
    world = boxed_world(Material(restitution=1, friction=0.1))
    puck = world.add_disc((0.4, 0), radius_m=0.03, mass_kg=0.03, material=Material(restitution=1))
    puck.velocity, puck.spin_rad_s = (1, 0), (0, 0, 100)
    advance(world, 0.2)
    assert puck.velocity == pytest.approx((-1, -0.1 * 2, 0))


@given(st.floats(0.5, 4), st.floats(0.03, 0.8))
def test_floor_friction_stops_a_disc_in_v_squared_over_two_mu_g(start_m_s, friction):
    world = World()
    disc = world.add_disc((0, 0), radius_m=0.03, mass_kg=0.345)
    disc.resist(floor_friction=friction)
    disc.velocity = (0, start_m_s)
    advance(world, 15)
    assert disc.velocity == (0, 0, 0)
    assert disc.position[1] == pytest.approx(start_m_s**2 / (2 * friction * 9.81), rel=0.01)


def test_a_moving_paddle_sends_a_resting_ball_off_at_twice_its_speed():
    world = World()
    world.add_box((-0.2, 0, 0), size_m=(0.02, 1, 1), material=ELASTIC).velocity = (3, 0)
    ball = world.add_ball((0, 0, 0), radius_m=0.02, mass_kg=0.05, material=ELASTIC)
    advance(world, 0.2)
    assert ball.velocity == pytest.approx((6, 0, 0))


def test_a_spinning_paddle_strikes_with_the_speed_of_its_face():
    world = World()
    world.add_box((0, 0, 0), size_m=(1, 0.02, 1), material=ELASTIC).spin_rad_s = (0, 0, 5)
    ball = world.add_ball((0.3, 0.2, 0), radius_m=0.02, mass_kg=0.05, material=ELASTIC)
    advance(world, 0.15)
    assert speed(ball) == pytest.approx(2 * 5 * math.hypot(0.3, 0.2), rel=0.02)


def test_a_box_bounces_off_a_box():
    world = World()
    world.add_box((0.5, 0, 0), size_m=(0.1, 1, 1), material=ELASTIC)
    box = world.add_box((0, 0, 0), size_m=(0.2, 0.1, 0.1), mass_kg=1, material=ELASTIC)
    box.velocity = (1, 0)
    advance(world, 0.7)
    assert box.position[0] == pytest.approx(0, abs=1e-3)


def test_a_body_handed_to_another_owner_coasts_and_can_be_taken_back():
    world = World(gravity=(0, 0, -10))
    ball = world.add_ball((0, 0, 0), radius_m=0.02, mass_kg=0.1)
    ball.velocity, ball.mass_kg = (1, 0), math.inf
    advance(world, 1)
    assert ball.position == pytest.approx((1, 0, 0))
    ball.mass_kg = 0.1
    advance(world, 1)
    assert ball.position == pytest.approx((2, 0, -5), abs=0.01)


def test_a_watched_contact_ends_the_batch_and_is_reported_once():
    world = boxed_world()
    puck = world.add_disc((0, 0), radius_m=0.03, mass_kg=0.03, material=ELASTIC, watched=True)
    puck.velocity = (2, 0)
    assert world.step(4000) == pytest.approx(0.47 / 2 / STEP_S, abs=1.1)
    [contact] = world.contacts()
    assert (contact.began, contact.other(puck), contact.speed_m_s) == (True, world.bodies[0], 2)
    assert contact.position == pytest.approx((0.5, 0, 0), abs=1e-3)
    world.step(4000)
    assert [contact.began for contact in world.contacts()] == [False]


def test_a_body_that_is_moved_away_reports_its_parting():
    world = World()
    world.add_disc((0, 0), radius_m=0.05, sensor=True)
    puck = world.add_disc((0, 0), radius_m=0.03, mass_kg=0.03, watched=True)
    assert len(advance(world, 0.01)) == 1
    puck.position = (5, 0)
    world.step()
    assert [contact.began for contact in world.contacts()] == [False]


def test_a_thin_sensor_notices_a_fast_ball_and_other_layers_do_not_stop_it():
    world = World()
    sensor = world.add_box((0.3, 0, 0), size_m=(0.001, 1, 1), sensor=True)
    world.add_plane((0.5, 0), normal=(-1, 0), layers=2)
    ball = world.add_ball((0, 0), radius_m=0.001, mass_kg=0.01, layers=1, watched=True)
    ball.velocity = (35, 0)
    assert [contact.other(ball) for contact in advance(world, 0.05)] == [sensor]
    assert ball.velocity == (35, 0, 0)


@given(st.integers(1, 500))
def test_the_size_of_a_batch_changes_nothing(batch):
    def outcome(size):
        world = boxed_world(Material())
        discs = [world.add_disc((0.1 * n, 0.02 * n), radius_m=0.04, mass_kg=0.1) for n in range(4)]
        discs[0].velocity = (9, 1)
        for start in range(0, 2000, size):
            world.step(min(size, 2000 - start))
        return [disc.pose for disc in discs]

    assert outcome(batch) == outcome(2000)


def test_a_bad_number_is_a_fault_and_zeroes_the_force():
    world = boxed_world()
    hand = world.add_hand(world.add_disc((0, 0), radius_m=0.03, mass_kg=0.1))
    hand.place(math.nan, 0)
    with pytest.raises(ArcadeError, match="not a finite number"):
        world.step()
    assert hand.force == (0, 0, 0)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world: world.add_disc((0, 0), radius_m=-1), "radius_m"),
        (lambda world: world.add_ball((0, math.inf), radius_m=1), "position"),
        (lambda world: world.add_ball((0, 0), radius_m=1, mass_kg=0), "mass_kg"),
        (lambda world: world.add_ball((0, 0), radius_m=1, sensr=True), "sensr"),
        (lambda world: world.add_plane((0, 0), normal=(0, 0)), "normal"),
        (lambda world: world.add_hand(world.add_ball((0, 0), radius_m=1)), "mass_kg"),
        (lambda world: [world.add_ball((n, 0), radius_m=0.1) for n in range(257)], "256 bodies"),
        (lambda world: Material(restitution=1.5), "from 0 to 1"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake(World())


def test_too_many_contacts_is_a_fault():
    world = World()
    for _ in range(100):
        world.add_ball((0, 0), radius_m=0.1, mass_kg=1)
    with pytest.raises(ArcadeError, match="too many bodies touch"):
        world.step()


def test_a_body_at_a_slower_pace_keeps_to_the_same_path():
    def flown(pace):
        world = World((0, 0, -9.81))
        world.add_plane((0, 0, 0), normal=(0, 0, 1))
        ball = world.add_ball((0, 0, 0.5), radius_m=0.05, mass_kg=0.1)
        ball.velocity, ball.pace = (2, 0, 1), pace
        ball.resist(drag_per_s=0.3)
        advance(world, 0.8 / pace)
        return *ball.position, *ball.velocity

    assert flown(0.25) == pytest.approx(flown(1), abs=0.01)

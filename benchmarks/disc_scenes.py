"""Discs between walls in three engines, with a hand coupled to the first.

Each builder returns tick(x, y), which sets the hand, steps and reads the force, and run(steps),
which only steps. A peer is given its quickest documented calls.
"""

import math
import random
from typing import NamedTuple

from haptic_arcade import Feel, Material, World
from haptic_arcade.physics import EARTH_M_S2, STEP_S

COUPLING_N_M, COUPLING_N_S_M = 400.0, 16.0


class Discs(NamedTuple):
    walls: list
    discs: list
    """Position, velocity, radius and mass."""
    hand_path: list
    """One second of it, which presses into both side walls."""
    friction: float = 0.0


def _walls(half_x, half_y):
    return [((x * half_x, y * half_y), (-x, -y)) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]


def sweep(half_x, y, half_y):
    angles = [math.tau * n / 4000 for n in range(4000)]
    return [(half_x * math.sin(angle), y + half_y * math.sin(2 * angle)) for angle in angles]


def hockey(count):
    """Three discs are air hockey; more are a crowd."""
    chance = random.Random(count)
    discs = [((0, -0.7), (0, 0), 0.052, 0.17), ((0, 0.8), (0.3, -0.2), 0.052, 0.17)]
    for n in range(count - 2):
        angle = chance.uniform(0, math.tau)
        at = (0.1 * (n % 10) - 0.45, 0.11 * (n // 10) - 0.45)
        discs.append(
            (at, (2 * math.cos(angle), 2 * math.sin(angle)), 0.036 if count < 20 else 0.02, 0.03)
        )
    return Discs(_walls(0.52, 0.97), discs, sweep(0.49, -0.7, 0.15))


def shuffleboard():
    """One puck is gripped, one slides into the rest, and all have Coulomb friction."""
    places = [(0, -2.3), (0.01, -0.5), *((0.08 * n - 0.16, 1.4 + 0.15 * (n % 3)) for n in range(6))]
    discs = [(at, (0, 2.2 * (n == 1)), 0.02935, 0.345) for n, at in enumerate(places)]
    return Discs(_walls(0.278, 2.553), discs, sweep(0.26, -2.3, 0.15), friction=0.06)


def ours(scene):
    world, elastic = World(), Material(restitution=1, friction=0)
    for at, normal in scene.walls:
        world.add_plane(at, normal=normal, material=elastic)
    bodies = []
    for at, velocity, radius, mass in scene.discs:
        bodies.append(world.add_disc(at, radius_m=radius, mass_kg=mass, material=elastic))
        bodies[-1].velocity = velocity
        bodies[-1].max_speed_m_s = 10
        bodies[-1].resist(floor_friction=scene.friction)
    hand = world.add_hand(bodies[0])
    if scene.friction:
        hand.feel = Feel(mass_kg=0.345, friction_n=0.2, texture_n=0.24, texture_spread=1)

    def tick(x, y):
        hand.place(x, y)
        world.step()
        return hand.force

    return tick, world.step


def with_pymunk(scene):
    import pymunk

    space = pymunk.Space()
    space.collision_slop = 1e-4
    shapes = []
    for at, (nx, ny) in scene.walls:
        x, y = at[0] - 0.1 * nx, at[1] - 0.1 * ny
        shapes.append(
            pymunk.Segment(
                space.static_body, (x - 3 * ny, y - 3 * nx), (x + 3 * ny, y + 3 * nx), 0.1
            )
        )
    bodies = []
    for at, velocity, radius, mass in scene.discs:
        body = pymunk.Body(mass, pymunk.moment_for_circle(mass, 0, radius))
        body.position, body.velocity = at, velocity
        bodies.append(body)
        shapes.append(pymunk.Circle(body, radius))
    for shape in shapes:
        shape.elasticity = 1.0
    hand = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    hand.position = bodies[0].position
    spring = pymunk.DampedSpring(hand, bodies[0], (0, 0), (0, 0), 0, COUPLING_N_M, COUPLING_N_S_M)
    space.add(*bodies, *shapes, hand, spring)
    for body in bodies if scene.friction else ():
        # Its documented way to have friction on a floor that is seen from above.
        floor = pymunk.PivotJoint(space.static_body, body, (0, 0), (0, 0))
        floor.max_bias, floor.max_force = 0, scene.friction * body.mass * EARTH_M_S2
        space.add(floor)

    def tick(x, y):
        hand.position = x, y
        space.step(STEP_S)
        return spring.impulse  # only the size of the force, which favours pymunk

    return tick, stepper(space)


def stepper(space):
    def run(steps):
        step = space.step
        for _ in range(steps):
            step(STEP_S)

    return run


def with_mujoco(scene):
    import mujoco

    walls = "".join(
        f'<geom type="plane" size="0 0 1" pos="{x} {y} 0" zaxis="{nx} {ny} 0"/>'
        for (x, y), (nx, ny) in scene.walls
    )
    rubs_n = scene.friction * EARTH_M_S2  # for each kilogram
    bodies = "".join(
        f'<body><joint name="x{n}" type="slide" axis="1 0 0" frictionloss="{rubs_n * mass}"/>'
        f'<joint name="y{n}" type="slide" axis="0 1 0" frictionloss="{rubs_n * mass}"/>'
        f'<geom type="sphere" size="{radius}" mass="{mass}"/></body>'
        for n, (_, _, radius, mass) in enumerate(scene.discs)
    )
    coupling = "".join(
        f'<position joint="{axis}0" kp="{COUPLING_N_M}" kv="{COUPLING_N_S_M}"/>' for axis in "xy"
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP_S}" gravity="0 0 0"/>'
        '<default><geom condim="1" solref="-1000000 0"/></default>'
        f"<worldbody>{walls}{bodies}</worldbody><actuator>{coupling}</actuator></mujoco>"
    )
    data = mujoco.MjData(model)
    data.qpos[:] = [part for at, *_ in scene.discs for part in at]
    data.qvel[:] = [part for _, velocity, *_ in scene.discs for part in velocity]
    control, force, step = data.ctrl, data.actuator_force, mujoco.mj_step

    def tick(x, y):
        control[0], control[1] = x, y
        step(model, data)
        return force[0], force[1]

    return tick, lambda steps: step(model, data, steps)

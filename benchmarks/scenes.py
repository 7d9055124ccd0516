"""One scene in three engines: elastic discs within four walls, and a hand coupled to the first.

Each builder returns tick(x, y), which sets the hand, steps and reads the force, and run(steps),
which only steps. A peer is given its quickest documented calls.
"""

import math
import random
import time

from haptic_arcade import Material, World
from haptic_arcade.physics import STEP_S

HALF_X, HALF_Y = 0.52, 0.97
WALLS = [
    ((HALF_X, 0), (-1, 0)),
    ((-HALF_X, 0), (1, 0)),
    ((0, HALF_Y), (0, -1)),
    ((0, -HALF_Y), (0, 1)),
]
COUPLING_N_M, COUPLING_N_S_M = 400.0, 16.0
# One second of a hand that sweeps its half of the table and presses into both side walls.
HAND_PATH = [
    (0.49 * math.sin(math.tau * n / 4000), -0.7 + 0.15 * math.sin(2 * math.tau * n / 4000))
    for n in range(4000)
]


def discs(count):
    """Position, velocity, radius and mass. Three are air hockey; more are a crowd."""
    chance = random.Random(count)
    found = [((0, -0.7), (0, 0), 0.052, 0.17), ((0, 0.8), (0.3, -0.2), 0.052, 0.17)]
    for n in range(count - 2):
        angle = chance.uniform(0, math.tau)
        at = (0.1 * (n % 10) - 0.45, 0.11 * (n // 10) - 0.45)
        found.append(
            (at, (2 * math.cos(angle), 2 * math.sin(angle)), 0.036 if count < 20 else 0.02, 0.03)
        )
    return found


def ours(count):
    world, elastic = World(), Material(restitution=1, friction=0)
    for at, normal in WALLS:
        world.add_plane(at, normal=normal, material=elastic)
    bodies = []
    for at, velocity, radius, mass in discs(count):
        bodies.append(world.add_disc(at, radius_m=radius, mass_kg=mass, material=elastic))
        bodies[-1].velocity = velocity
        bodies[-1].max_speed_m_s = 10
    hand = world.add_hand(bodies[0])

    def tick(x, y):
        hand.place(x, y)
        world.step()
        return hand.force

    return tick, world.step


def with_pymunk(count):
    import pymunk

    space = pymunk.Space()
    space.collision_slop = 1e-4
    shapes = []
    for at, (nx, ny) in WALLS:
        x, y = at[0] - 0.1 * nx, at[1] - 0.1 * ny
        shapes.append(pymunk.Segment(space.static_body, (x - ny, y - nx), (x + ny, y + nx), 0.1))
    bodies = []
    for at, velocity, radius, mass in discs(count):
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

    def tick(x, y):
        hand.position = x, y
        space.step(STEP_S)
        return spring.impulse  # only the size of the force, which favours pymunk

    def run(steps):
        step = space.step
        for _ in range(steps):
            step(STEP_S)

    return tick, run


def with_mujoco(count):
    import mujoco

    walls = "".join(
        f'<geom type="plane" size="0 0 1" pos="{x} {y} 0" zaxis="{nx} {ny} 0"/>'
        for (x, y), (nx, ny) in WALLS
    )
    bodies = "".join(
        f'<body><joint name="x{n}" type="slide" axis="1 0 0"/>'
        f'<joint name="y{n}" type="slide" axis="0 1 0"/>'
        f'<geom type="sphere" size="{radius}" mass="{mass}"/></body>'
        for n, (_, _, radius, mass) in enumerate(discs(count))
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
    data.qpos[:] = [part for at, *_ in discs(count) for part in at]
    data.qvel[:] = [part for _, velocity, *_ in discs(count) for part in velocity]
    control, force, step = data.ctrl, data.actuator_force, mujoco.mj_step

    def tick(x, y):
        control[0], control[1] = x, y
        step(model, data)
        return force[0], force[1]

    return tick, lambda steps: step(model, data, steps)


def tick_us(tick, laps=1):
    started = time.perf_counter()
    for _ in range(laps):
        for x, y in HAND_PATH:
            tick(x, y)
    return (time.perf_counter() - started) * 1e6 / (laps * len(HAND_PATH))

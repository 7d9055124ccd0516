"""A marble that rolls on a beam between two walls, in three engines.

Each builder returns tick(x, y), which turns gravity, steps and reads the marble's place and
velocity, and run(steps), which only steps.
"""

from benchmarks.disc_scenes import stepper, sweep
from haptic_arcade import World
from haptic_arcade.games.ghost_maze import board
from haptic_arcade.games.ghost_maze.board import HALF_BEAM_M, MARBLE_KG, MARBLE_RADIUS_M
from haptic_arcade.physics import STEP_S

# Gravity along the beam and across it, which takes the marble to a wall within two laps.
TILT_PATH = [(x + 0.5, y) for x, y in sweep(2.0, -9.6, 0.0)]
START = (0.0, MARBLE_RADIUS_M)


def ours():
    world = World(TILT_PATH[0])
    marble = world.add_ball(
        START, radius_m=MARBLE_RADIUS_M, mass_kg=MARBLE_KG, material=board.MARBLE
    )
    marble.confine(moves="xy", spins="z")
    marble.resist(floor_friction=board.ROLLING_FRICTION)
    world.add_plane((0, 0), normal=(0, 1), material=board.BEAM)
    for side in (-1, 1):
        world.add_plane((side * HALF_BEAM_M, 0), normal=(-side, 0), material=board.WALL)

    def tick(x, y):
        world.gravity = x, y
        world.step()
        return marble.position, marble.velocity

    return tick, world.step


def with_pymunk():
    import pymunk

    space = pymunk.Space()
    space.collision_slop, space.gravity = 1e-4, TILT_PATH[0]
    marble = pymunk.Body(MARBLE_KG, 0.4 * MARBLE_KG * MARBLE_RADIUS_M**2)
    marble.position = START
    shapes = [pymunk.Circle(marble, MARBLE_RADIUS_M)]
    shapes.append(pymunk.Segment(space.static_body, (-1, -0.1), (1, -0.1), 0.1))
    for shape in shapes:
        shape.friction = 0.7
    for x in (-HALF_BEAM_M - 0.1, HALF_BEAM_M + 0.1):
        shapes.append(pymunk.Segment(space.static_body, (x, 0), (x, 1), 0.1))
    space.add(marble, *shapes)

    def tick(x, y):
        space.gravity = x, y
        space.step(STEP_S)
        return marble.position, marble.velocity

    return tick, stepper(space)


def with_mujoco():
    import mujoco

    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP_S}" gravity="{TILT_PATH[0][0]} {TILT_PATH[0][1]} 0"/>'
        '<worldbody><geom type="plane" size="0 0 1" zaxis="0 1 0"/>'
        f'<geom type="plane" size="0 0 1" pos="{HALF_BEAM_M} 0 0" zaxis="-1 0 0"/>'
        f'<geom type="plane" size="0 0 1" pos="{-HALF_BEAM_M} 0 0" zaxis="1 0 0"/>'
        f'<body pos="0 {MARBLE_RADIUS_M} 0"><joint type="slide" axis="1 0 0"/>'
        '<joint type="slide" axis="0 1 0"/><joint type="hinge" axis="0 0 1"/>'
        f'<geom type="sphere" size="{MARBLE_RADIUS_M}" mass="{MARBLE_KG}"/></body>'
        "</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    gravity, place, velocity, step = model.opt.gravity, data.qpos, data.qvel, mujoco.mj_step

    def tick(x, y):
        gravity[0], gravity[1] = x, y
        step(model, data)
        return place[0], velocity[0]

    return tick, lambda steps: step(model, data, steps)

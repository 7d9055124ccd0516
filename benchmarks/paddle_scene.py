"""A ball that a hand keeps up with a springy paddle, in a closed box, in three engines.

Each builder returns tick(x, z), which sets the hand, steps and reads the force, and run(steps),
which only steps. pymunk has the scene from the side, since it has only two dimensions.
"""

from benchmarks.disc_scenes import COUPLING_N_M, COUPLING_N_S_M, stepper, sweep
from haptic_arcade import World
from haptic_arcade.games.battle_pong import paddle
from haptic_arcade.games.battle_pong.arena import BALL_KG, BALL_RADIUS_M, GRAVITY_M_S2, Arena
from haptic_arcade.games.battle_pong.paddle import PADDLE_HALF_M, PADDLE_KG
from haptic_arcade.physics import STEP_S

HAND_PATH = sweep(0.1, 1.0, 0.12)
BALL_AT = (0.0, 1.4)


def ours():
    world = World()
    Arena(world, walled_off=False).ball.position = (BALL_AT[0], 0, BALL_AT[1])
    size_m = (2 * PADDLE_HALF_M, 2 * PADDLE_HALF_M, 0.05)
    body = world.add_box((0, 0, 1), size_m=size_m, mass_kg=PADDLE_KG, material=paddle.PLAIN_FACE)
    hand = world.add_hand(body)
    hand.ride(world.add_ball((0, 0, 0), radius_m=0.01, layers=0))
    hand.feel = paddle.FEEL

    def tick(x, z):
        hand.place(x, 0, z)
        world.step()
        return hand.force

    def run(steps):
        while steps:  # each contact ends a batch, as it does in the game
            steps -= world.step(steps)

    return tick, run


def with_pymunk():
    import pymunk

    space = pymunk.Space()
    space.collision_slop, space.gravity = 1e-4, (0, -GRAVITY_M_S2)
    ball = pymunk.Body(BALL_KG, 0.4 * BALL_KG * BALL_RADIUS_M**2)
    held, hand = pymunk.Body(PADDLE_KG, float("inf")), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    ball.position, held.position, hand.position = BALL_AT, (0, 1), (0, 1)
    corners = ((-3, 0), (3, 0), (3, 3.6), (-3, 3.6))
    shapes = [pymunk.Segment(space.static_body, corners[n - 1], corners[n], 0) for n in range(4)]
    shapes.append(pymunk.Circle(ball, BALL_RADIUS_M))
    shapes.append(pymunk.Segment(held, (-PADDLE_HALF_M, 0), (PADDLE_HALF_M, 0), 0.025))
    for shape in shapes:
        shape.elasticity = 0.85
    spring = pymunk.DampedSpring(hand, held, (0, 0), (0, 0), 0, COUPLING_N_M, COUPLING_N_S_M)
    space.add(ball, held, hand, spring, *shapes)

    def tick(x, z):
        hand.position = x, z
        space.step(STEP_S)
        return spring.impulse

    return tick, stepper(space)


def with_mujoco():
    import mujoco

    walls = "".join(
        f'<geom type="plane" size="0 0 1" pos="{at}" zaxis="{normal}"/>'
        for at, normal in (
            ("0 0 0", "0 0 1"),
            ("0 0 3.6", "0 0 -1"),
            ("3 0 0", "-1 0 0"),
            ("-3 0 0", "1 0 0"),
            ("0 6.5 0", "0 -1 0"),
            ("0 -6.5 0", "0 1 0"),
        )
    )
    axes = {"x": "1 0 0", "y": "0 1 0", "z": "0 0 1"}
    slides = "".join(f'<joint name="{n}" type="slide" axis="{axis}"/>' for n, axis in axes.items())
    coupling = "".join(
        f'<position joint="{n}" kp="{COUPLING_N_M}" kv="{COUPLING_N_S_M}"/>' for n in axes
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP_S}" gravity="0 0 {-GRAVITY_M_S2}"/>'
        f'<default><geom condim="1" solref="-4500 -15"/></default><worldbody>{walls}'
        f'<body>{slides}<geom type="box" size="{PADDLE_HALF_M} {PADDLE_HALF_M} 0.025" '
        f'mass="{PADDLE_KG}"/></body><body pos="{BALL_AT[0]} 0 {BALL_AT[1]}"><freejoint/>'
        f'<geom type="sphere" size="{BALL_RADIUS_M}" mass="{BALL_KG}"/></body>'
        f"</worldbody><actuator>{coupling}</actuator></mujoco>"
    )
    data = mujoco.MjData(model)
    control, force, step = data.ctrl, data.actuator_force, mujoco.mj_step
    data.qpos[2] = control[2] = 1

    def tick(x, z):
        control[0], control[2] = x, z
        step(model, data)
        return force[0], force[1], force[2]

    return tick, lambda steps: step(model, data, steps)

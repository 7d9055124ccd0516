"""Everything the kernel knows, as one flat block of memory in SI units. z is up."""

import ctypes
from typing import Annotated

from haptic_arcade.physics.layout import Layout, Length

Vec3 = tuple[float, float, float]

STEP_HZ = 4000
STEP_S = 1 / STEP_HZ
EARTH_M_S2 = 9.81

MAX_BODIES = 256
MAX_HANDS = 4
MAX_PAIRS = MAX_BODIES * (MAX_BODIES - 1) // 2
MAX_CONTACTS = 4096
MAX_REPORTS = 1024
# A second of the quickest pointer.
SWING_SLOTS = 256
# Bounds one step's travel, which is what lets contacts be found before they happen.
MAX_SPEED_M_S = 60.0

# Shapes. In a pair, the body with the lower shape comes first.
ROUND, BOX, PLANE = range(3)

NOBODY = -1

# Why the kernel refused to go on.
NO_FAULT, NOT_FINITE, OVERCROWDED = range(3)


class Vector(Layout):
    x: float
    y: float
    z: float


class Quaternion(Layout):
    w: float
    x: float
    y: float
    z: float


class BodyState(Layout):
    position: Vector
    orientation: Quaternion
    scale: float
    velocity: Vector
    spin: Vector  # rad/s about the world's axes
    forced: Vector  # what gravity or a hand added to the velocity in this step
    free_axes: Vector  # 1 where it can move, 0 where it cannot
    spin_axes: Vector
    half_size: Vector  # of a box, before rounding; a plane keeps its normal here
    radius: float
    inverse_mass: float  # 0 for walls and paddles, which nothing pushes
    inverse_inertia: float
    drag_per_s: float
    floor_braking: float  # m/s², from sliding on a floor that is not itself a body
    max_speed: float
    pace: float  # how fast its own time runs
    restitution: float
    friction: float
    stiffness: float  # inf is rigid
    damping_ratio: float
    give: float
    ring_hz: float
    ring_decay_per_s: float
    ring_n_s_m: float
    shape: int
    layers: int
    hand: int
    enabled: bool
    sensor: bool
    watched: bool


class FeelState(Layout):
    mass_kg: float
    damping_n_s_m: float
    friction_n: float
    slip_m_s: float
    texture_n: float
    texture_pitch_m: float
    recoil: float
    contact_limit_n: float
    texture_spread: float


class HandState(Layout):
    position: Vector
    velocity: Vector
    force: Vector
    active_force: Vector  # the share of `force` that adds energy on purpose
    stored_j: float  # in the springs that the hand is stretching, and the mass that it feels
    applied_force: Vector
    kick: Vector
    tow_force: Vector  # the share of `force` that somebody else is steering
    tow_goal: Vector
    tow_at: Vector  # follows the goal smoothly
    turn: Vector  # this and the twist are rotation vectors, in radians
    twist: Vector
    goal: Vector  # the nearest point to the hand that the walls allow
    way_out: Vector  # from the hand to its goal
    pressed: Vector  # soft contact force on the held body in this step
    rub: Vector  # the lasting part of the slip in that contact, in m/s
    recoil: Vector
    ring_cos: Vector  # the impact transient is a decaying phasor; its sine part is felt
    ring_sin: Vector
    ring_turn_cos: float
    ring_turn_sin: float
    scale: float  # metres in the world for each metre of the real hand
    stiffness: float  # N/m and N·s/m at the real hand
    damping: float
    tether_at: Vector
    tether_n_m: float
    blocked: Vector  # the normal of a loose body that is in the held one's way
    resistance: float  # N·s/m of damping, friction and texture together, at the present speed
    faded: float  # the share of the force that is withheld, just after taking hold
    fade_per_step: float
    feel: FeelState
    glide_steps: int
    tow_steps: int
    body: int
    carrier: int  # the body that its position and velocity are relative to
    was_pressed: bool


class ContactState(Layout):
    """Two bodies that could touch within this step. The normal points from second to first."""

    first: int
    second: int
    normal: Vector
    gap: float
    give: float  # how far the surfaces may overlap before they turn rigid
    speed: float  # of approach, before anything was solved
    impulse: float
    hand_depth: float  # how far this wall pushes a hand's goal back
    bounced: bool


class ReportState(Layout):
    first: int
    second: int
    began: bool
    position: Vector
    normal: Vector
    speed: float


class BoundingBall(Layout):
    centre: Vector
    radius: float


class WorldState(Layout):
    steps: int
    report_count: int
    fault: int
    body_count: int
    mover_count: int
    hand_count: int
    near_count: int
    contact_count: int
    slack: float  # how much closer two bodies may come before the near pairs are listed again
    fastest: float  # the speed of the fastest point in the last step
    gravity: Vector
    hands: Annotated[list[HandState], Length(MAX_HANDS)]
    movers: Annotated[list[int], Length(MAX_BODIES, ctypes.c_uint8)]
    bodies: Annotated[list[BodyState], Length(MAX_BODIES)]
    bounds: Annotated[list[BoundingBall], Length(MAX_BODIES)]
    near: Annotated[list[int], Length(2 * MAX_PAIRS, ctypes.c_uint8)]
    touching: Annotated[list[int], Length(MAX_BODIES * MAX_BODIES, ctypes.c_uint8)]
    contacts: Annotated[list[ContactState], Length(MAX_CONTACTS)]
    reports: Annotated[list[ReportState], Length(MAX_REPORTS)]


class Stretch(Layout):
    """Of a swing, between two samples."""

    velocity: Vector
    middle_s: float
    blur_s: float
    weight: float


class SwingState(Layout):
    last: Vector
    last_s: float
    count: int
    stretches: Annotated[list[Stretch], Length(SWING_SLOTS)]

"""A simulated pantograph: two motors, two angle sensors and a five-bar linkage."""

import ctypes
import math

from haptic_arcade.devices.five_bar import (
    CENTRE_M,
    LINKS,
    PEAK_N_M,
    SENSOR_STEP_RAD,
    Pair,
    pose_at,
    safe_torques,
    transposed,
)
from haptic_arcade.devices.virtual import (
    HandleState,
    VirtualHandle,
    delayed_command,
    handle_at,
    with_grip,
)
from haptic_arcade.devices.virtual_kinds import Mechanism
from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import ZERO, load, store
from haptic_arcade.physics.layout import Layout
from haptic_arcade.physics.state import STEP_HZ, STEP_S, Vec3

CENTRE_RAD = (0.72440767, 2.50803154)
# Estimates: each motor with its sector and inner link, and the friction's lever.
JOINT_KG_M2 = 6e-4
FRICTION_LEVER_M = 0.1
# Hard stops, on the angle between the inner links.
NARROWEST_RAD, WIDEST_RAD = math.radians(6), math.radians(190)


class JointState(Layout):
    first_rad: float
    second_rad: float
    first_rad_s: float
    second_rad_s: float


_joints_at = pointer_to(JointState)


@compiled
def _sensed(joints: JointState) -> Pair:
    first, second = joints.first_rad / SENSOR_STEP_RAD, joints.second_rad / SENSOR_STEP_RAD
    return round(first) * SENSOR_STEP_RAD, round(second) * SENSOR_STEP_RAD


@compiled
def _step_joints(handle: HandleState, joints: JointState) -> None:
    """The knob's mass and the joints' own inertia, moved by the motors and the simulated arm."""
    pose = pose_at(LINKS, joints.first_rad, joints.second_rad)
    (a_x, a_y), (b_x, b_y) = pose.by_first, pose.by_second
    store(handle.position, (pose.tip_m[0] - CENTRE_M[0], pose.tip_m[1] - CENTRE_M[1], 0.0))
    torques, pull = delayed_command(handle), with_grip(handle, ZERO)

    # Momentum about each joint, carried over from the knob's last velocity, so that the change
    # of the linkage's shape is allowed for.
    mass_kg, velocity = handle.mass_kg, load(handle.velocity)
    knob = (mass_kg * velocity[0] + pull[0] * STEP_S, mass_kg * velocity[1] + pull[1] * STEP_S)
    first, second = transposed(pose, knob)
    first += JOINT_KG_M2 * joints.first_rad_s + torques[0] * STEP_S
    second += JOINT_KG_M2 * joints.second_rad_s + torques[1] * STEP_S
    rubbed = handle.friction_n * FRICTION_LEVER_M * STEP_S
    first -= min(max(first, -rubbed), rubbed)
    second -= min(max(second, -rubbed), rubbed)

    aa = JOINT_KG_M2 + mass_kg * (a_x * a_x + a_y * a_y)
    bb = JOINT_KG_M2 + mass_kg * (b_x * b_x + b_y * b_y)
    ab = mass_kg * (a_x * b_x + a_y * b_y)
    determinant = aa * bb - ab * ab
    first, second = (
        (bb * first - ab * second) / determinant,
        (aa * second - ab * first) / determinant,
    )
    spread_rad = joints.second_rad - joints.first_rad + (second - first) * STEP_S
    excess_rad_s = (spread_rad - min(max(spread_rad, NARROWEST_RAD), WIDEST_RAD)) * STEP_HZ / 2
    joints.first_rad_s = first = first + excess_rad_s
    joints.second_rad_s = second = second - excess_rad_s
    joints.first_rad += first * STEP_S
    joints.second_rad += second * STEP_S
    store(handle.velocity, (a_x * first + b_x * second, a_y * first + b_y * second, 0.0))


@entry
def _run_until(handle_address: int, joints_address: int, time_s: float) -> Vec3:
    """Simulate up to `time_s`, and give the position that follows from the two sensors."""
    handle, joints = handle_at(handle_address), _joints_at(joints_address)
    for _ in range(round(time_s * STEP_HZ) - handle.steps):
        _step_joints(handle, joints)
    first_rad, second_rad = _sensed(joints)
    x, y = pose_at(LINKS, first_rad, second_rad).tip_m
    return x - CENTRE_M[0], y - CENTRE_M[1], 0.0


@entry
def _command(handle_address: int, joints_address: int, x_n: float, y_n: float) -> None:
    first_rad, second_rad = _sensed(_joints_at(joints_address))
    first, second = safe_torques(pose_at(LINKS, first_rad, second_rad), (x_n, y_n), PEAK_N_M)
    store(handle_at(handle_address).command, (first, second, 0.0))


class VirtualPantograph(VirtualHandle):
    """Its `command` is the two motors' torques, in N·m."""

    def __init__(self, mechanism: Mechanism) -> None:
        super().__init__(mechanism)
        self._joints = JointState(*CENTRE_RAD)
        self._joints_address = ctypes.addressof(self._joints)

    def read(self, time_s: float) -> Vec3:
        return _run_until(self._address, self._joints_address, time_s)

    def push(self, force_n: Vec3) -> None:
        _command(self._address, self._joints_address, force_n[0], force_n[1])

"""A simulated handle, held by a simulated hand. Importing this loads Numba."""

import ctypes
import math
import pkgutil
from typing import Annotated

from haptic_arcade.devices.device import VIBRATION_EXPIRY_S, Device
from haptic_arcade.devices.virtual_kinds import Mechanism
from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    accumulate,
    along,
    limited,
    load,
    masked,
    scaled,
    store,
    subtract,
)
from haptic_arcade.physics.layout import Layout, Length, doubles_at
from haptic_arcade.physics.state import STEP_HZ, STEP_S, Vec3, Vector

# A relaxed grip, as a spring and damper between where the arm means to be and the handle.
GRIP_N_M = 500.0
GRIP_N_S_M = 10.0
DELAY_SLOTS = 256


class HandleState(Layout):
    command: Vector
    position: Vector
    velocity: Vector
    arm: Vector
    arm_velocity: Vector
    axes: Vector
    grip: float
    mass_kg: float
    damping_n_s_m: float
    friction_n: float
    travel_m: float
    peak_force_n: float
    sensor_step_m: float
    arm_steps: int
    delay_steps: int
    steps: int
    in_transit: Annotated[list[Vector], Length(DELAY_SLOTS)]


handle_at = pointer_to(HandleState)


@compiled
def _within_stops(position: float, velocity: float, travel_m: float) -> tuple[float, float]:
    if abs(position) > travel_m:
        return math.copysign(travel_m, position), 0.0
    return position, velocity


@compiled
def delayed_command(handle: HandleState) -> Vec3:
    """Begin a step: send the present command on its way, and give the one that arrives."""
    store(
        handle.in_transit[(handle.steps + handle.delay_steps) % DELAY_SLOTS], load(handle.command)
    )
    handle.steps += 1
    return load(handle.in_transit[(handle.steps - 1) % DELAY_SLOTS])


@compiled
def with_grip(handle: HandleState, force: Vec3) -> Vec3:
    """Move the arm on, and add its pull and the handle's own damping to a force."""
    if handle.arm_steps > 0:
        accumulate(handle.arm, load(handle.arm_velocity), STEP_S)
        handle.arm_steps -= 1
    else:
        store(handle.arm_velocity, ZERO)
    position, velocity = load(handle.position), load(handle.velocity)
    force = along(force, subtract(load(handle.arm), position), handle.grip * GRIP_N_M)
    force = along(force, subtract(load(handle.arm_velocity), velocity), handle.grip * GRIP_N_S_M)
    return masked(along(force, velocity, -handle.damping_n_s_m), handle.axes)


@compiled
def _step_handle(handle: HandleState) -> None:
    force = with_grip(handle, limited(delayed_command(handle), handle.peak_force_n))
    position, velocity = load(handle.position), load(handle.velocity)

    # Dry friction takes up to a fixed amount of speed, so that the handle really sticks.
    velocity = along(velocity, force, STEP_S / handle.mass_kg)
    velocity = subtract(velocity, limited(velocity, handle.friction_n * STEP_S / handle.mass_kg))
    x, y, z = along(position, velocity, STEP_S)
    handle.position.x, handle.velocity.x = _within_stops(x, velocity[0], handle.travel_m)
    handle.position.y, handle.velocity.y = _within_stops(y, velocity[1], handle.travel_m)
    handle.position.z, handle.velocity.z = _within_stops(z, velocity[2], handle.travel_m)


@entry
def _run_until(address: int, time_s: float) -> Vec3:
    """Simulate up to `time_s`, and return what the sensor then reads."""
    handle = handle_at(address)
    for _ in range(round(time_s * STEP_HZ) - handle.steps):
        _step_handle(handle)
    x, y, z = scaled(load(handle.position), 1.0 / handle.sensor_step_m)
    counts = (float(round(x)), float(round(y)), float(round(z)))
    return scaled(counts, handle.sensor_step_m)


class VirtualHandle(Device):
    """It has mass, friction, sensor steps, delay and a force limit, and lives in match time."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.name = mechanism.name
        self.abilities = abilities = mechanism.abilities
        delay_steps = round(abilities.delay_s * STEP_HZ)
        if delay_steps >= DELAY_SLOTS:
            raise ValueError(f"a virtual delay must be under {DELAY_SLOTS * STEP_S} s")
        self._state = HandleState(
            axes=Vector(*[1.0] * abilities.sensed_axes),
            grip=1.0,
            mass_kg=mechanism.mass_kg,
            damping_n_s_m=mechanism.damping_n_s_m,
            friction_n=mechanism.friction_n,
            travel_m=mechanism.travel_m,
            peak_force_n=abilities.peak_force_n,
            sensor_step_m=abilities.sensor_step_m,
            delay_steps=delay_steps,
        )
        self._address = ctypes.addressof(self._state)
        self._command = doubles_at(self._state, "command", 3)
        self.wrist: Vec3 = ZERO
        """How the simulated hand is turned. A gimbal has no motors, and follows it freely."""
        self._levels: tuple[float, ...] = ()
        self._expires_s = 0.0

    @property
    def true_position(self) -> Vec3:
        """Where it really is, whatever its sensors say."""
        return load(self._state.position)

    @property
    def motor_levels(self) -> tuple[float, ...]:
        running = self._state.steps * STEP_S < self._expires_s
        return self._levels if running else (0.0,) * self.abilities.motors

    @property
    def command(self) -> Vec3:
        """The last force that it was told to give."""
        return self._command[0], self._command[1], self._command[2]

    @property
    def arm_position(self) -> Vec3:
        return load(self._state.arm)

    def grip(self, firmness: float) -> None:
        """1 is a relaxed grip, and 0 lets go."""
        self._state.grip = firmness

    def lead(self, target_m: Vec3, seconds: float) -> None:
        """Move the simulated arm there at a steady speed."""
        steps = math.ceil(seconds * STEP_HZ) or 1
        pairs = zip(target_m, self.arm_position, strict=True)
        self._state.arm_velocity = Vector(
            *[(end - start) * STEP_HZ / steps for end, start in pairs]
        )
        self._state.arm_steps = steps

    def read(self, time_s: float) -> Vec3:
        """Its position in metres from the centre of the workspace."""
        return _run_until(self._address, time_s)

    def read_turn(self) -> Vec3:
        """An axis whose length is the angle. Only three axes give one."""
        return self.wrist if self.abilities.sensed_axes == 3 else ZERO

    def push(self, force_n: Vec3) -> None:
        command = self._command
        command[0], command[1], command[2] = force_n

    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        self._levels, self._expires_s = levels, time_s + VIBRATION_EXPIRY_S

    def stop(self) -> None:
        self.push(ZERO)
        self._expires_s = 0.0


def simulated(mechanism: Mechanism) -> VirtualHandle:
    handle: VirtualHandle = pkgutil.resolve_name(f"{__package__}.{mechanism.simulator}")(mechanism)
    return handle

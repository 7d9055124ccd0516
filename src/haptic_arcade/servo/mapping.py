"""Fits any device's axes to any hand. Importing this loads Numba."""

import ctypes
import functools
import math

from msgspec import structs

from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.stiffness import Wall
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import Hand
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    along,
    cross,
    dot,
    load,
    scaled,
    store,
    subtract,
)
from haptic_arcade.physics.layout import doubles_at
from haptic_arcade.physics.state import Vec3, Vector
from haptic_arcade.servo.compiled import guard, tick
from haptic_arcade.servo.records import SAMPLE_WIDTH
from haptic_arcade.tracks import STILL, Levels

# The workspace covers this much more than the reach, which leaves room to press into a wall.
OVERTRAVEL = 1.15
# Force that a device cannot show becomes a vibration of this level per root newton.
LEVEL_PER_ROOT_N = 0.22
UNFELT_N = 0.12


def facing_sign(reach: Reach, screen_right: Vec3) -> float:
    """-1 if the screen shows its player's right on the left."""
    return -1.0 if dot(reach.axes[0], screen_right) < -0.5 else 1.0


class Mapping:
    """Joins one hand to one device.

    `sense(time_s, x, y, z)` moves the hand to the device's position, and `drive(time_s)` returns
    the guarded force along the device's axes. A device that drives no axis is given the force
    that a nominal one would show, so that the scope and the recording have it.
    """

    def __init__(self, hand: Hand, reach: Reach, abilities: Abilities, rate_hz: int) -> None:
        sensed = min(abilities.sensed_axes, len(reach.axes))
        if reach.is_pose and sensed == 2:  # as a mouse does, a flat device stands upright
            (right, _, up), (right_m, _, up_m) = reach.axes, reach.half_m
            reach = structs.replace(reach, axes=(right, up), half_m=(right_m, up_m))
        self.scale = OVERTRAVEL * max(reach.half_m[:sensed]) / abilities.workspace_m
        if reach.tilt_rad and abilities.lever_m:  # the same angle in the hands and on the screen
            self.scale = reach.half_m[0] / (reach.tilt_rad * abilities.lever_m)
        self._reach, self._abilities = reach, abilities
        # The device is centred on the reach along the axes that it senses, and at home on others.
        self._origin = reach.home
        for axis in reach.axes[:sensed]:
            self._origin = along(self._origin, axis, dot(subtract(reach.centre, reach.home), axis))
        self._state = state = tick.MappingState(
            origin=Vector(*self._origin),
            guarded_axes=Vector(*[1.0] * (abilities.driven_axes or 3)),
            driven_axes=Vector(*[1.0] * abilities.driven_axes),
            scale=self.scale,
            sensor_step_m=abilities.sensor_step_m,
            hand_address=hand.address,
            sensed_count=sensed,
        )
        self.address = ctypes.addressof(state)
        self.sense = functools.partial(tick.sense, self.address)
        self.drive = functools.partial(tick.drive, self.address)
        self._hand = hand
        self._rendered = doubles_at(state, "rendered", 4)
        self._samples = doubles_at(state, "samples", tick.MAX_SAMPLES * SAMPLE_WIDTH)
        self._unshown = doubles_at(state, "unshown", 3)
        self._guard = state.guard
        self._guard.peak_n = abilities.peak_force_n
        self._guard.own_damping_n_s_m = abilities.own_damping_n_s_m
        self.set_delay(abilities.delay_s, rate_hz)
        self._guard.strength = self._guard.calm = 1.0
        self.face(reach.axes[0])
        self.fit(Wall(abilities.stiffness_n_m, abilities.damping_n_s_m))

    @property
    def tripped(self) -> bool:
        """The guard met a number that is not finite, and now gives zero for good."""
        return self._guard.tripped

    @property
    def share(self) -> float:
        """Of full force, as the ramp and the strength setting leave it."""
        return self._guard.ramp * self._guard.strength

    @property
    def softness(self) -> float:
        return self._guard.softness

    @property
    def is_wanted(self) -> bool:
        return self._guard.strength > 0

    @property
    def pushed_n(self) -> float:
        """The size of the force that adds energy on purpose, before any ramp."""
        return self._state.pushed_n * self._guard.strength

    @property
    def sunk_m(self) -> float:
        """How far the real hand is inside the walls, along the driven axes."""
        way_out = tick.to_device(self._state, self._hand.way_out)
        return math.hypot(*way_out[: self._abilities.driven_axes]) / self.scale

    def set_calm(self, share: float) -> None:
        self._guard.calm = share

    def set_delay(self, delay_s: float, rate_hz: int) -> None:
        self._guard.delay_ticks = min(round(delay_s * rate_hz), guard.SLOTS - 2)

    def fit(self, wall: Wall) -> None:
        self._state.lead_s = wall.lead_s
        self._hand.fit(
            stiffness_n_m=wall.stiffness_n_m, damping_n_s_m=wall.damping_n_s_m, scale=self.scale
        )

    def note_rendered(self, force_n: tuple[float, float], work_j: float, stored_j: float) -> None:
        """A board renders the passive force, and `drive` gives only the rest."""
        rendered = self._rendered
        rendered[0], rendered[1], rendered[3] = *force_n, stored_j
        self._guard.rendered_j, self._state.is_rendered = work_j, True

    def withhold(self) -> None:
        """The next `drive` gives nothing, and force then ramps in again."""
        self._guard.ramp = -math.inf
        self._rendered[0] = self._rendered[1] = 0.0

    def set_strength(self, strength: float) -> None:
        self._guard.strength = min(max(strength, 0.0), 1.0)

    def face(self, screen_right: Vec3) -> None:
        """Turn the device round if the screen shows its player's right on the left."""
        own = self._reach.axes
        sign = facing_sign(self._reach, screen_right)
        right = scaled(own[0], sign)
        if right == load(self._state.axes[0]):
            return
        forward = cross((0.0, 0.0, 1.0), right)
        if len(own) > 1:
            forward = (sign * own[1][0], sign * own[1][1], own[1][2])
        for axis, direction in zip(
            self._state.axes, (right, forward, cross(right, forward)), strict=True
        ):
            store(axis, direction)
        self.restart()

    def restart(self) -> None:
        """Begin again from zero force, with no memory of how the device was moving."""
        self._guard.ramp = 0.0
        for history in self._state.history:
            history.count, history.velocity = 0, 0.0

    def to_device(self, point: Vec3) -> Vec3:
        return tick.to_device(self._state, scaled(subtract(point, self._origin), 1 / self.scale))

    def to_world(self, position_m: Vec3) -> Vec3:
        return self._along_axes(self._origin, position_m, self.scale)

    def turn_to_device(self, turn: Vec3) -> Vec3:
        return tick.to_device(self._state, turn)

    def turn_to_world(self, turn: Vec3) -> Vec3:
        return self._along_axes(ZERO, turn, 1.0)

    def _along_axes(self, point: Vec3, amounts: Vec3, scale: float) -> Vec3:
        for axis, amount in zip(self._state.axes, amounts, strict=True):
            point = along(point, load(axis), amount * scale)
        return point

    def take_unshown_levels(self) -> Levels:
        """As vibration, the force not shown since the last call. A wall is felt on its own side."""
        unshown = self._unshown
        size_n = math.hypot(*unshown)
        # A tilt's load is steady, and as a hum it would drown the game's own cues.
        if not UNFELT_N < size_n < math.inf or self._reach.tilt_rad:
            return STILL
        level = LEVEL_PER_ROOT_N * math.sqrt(min(size_n, self._abilities.peak_force_n) - UNFELT_N)
        rightward = unshown[0] / size_n
        unshown[0] = unshown[1] = unshown[2] = 0.0
        return level * min(1 + rightward, 1.0), level * min(1 - rightward, 1.0)

    def take_samples(self) -> list[float]:
        count, self._state.sample_count = self._state.sample_count, 0
        return list(self._samples[: count * SAMPLE_WIDTH])

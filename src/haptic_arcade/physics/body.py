"""One body of a world, as Python sees it."""

import math
from collections.abc import Sequence
from typing import Literal

from haptic_arcade.physics.checks import assign, in_range, positive, triple
from haptic_arcade.physics.kernel.vectors import ZERO, rotated
from haptic_arcade.physics.layout import doubles_at
from haptic_arcade.physics.materials import Material
from haptic_arcade.physics.state import (
    EARTH_M_S2,
    MAX_SPEED_M_S,
    NOBODY,
    Vec3,
    Vector,
    WorldState,
)

Form = Literal["ball", "disc", "box", "plane"]


class Body:
    """A ball, disc, box or plane. A World makes them."""

    def __init__(self, world: WorldState, index: int, form: Form, inertia_per_kg_m2: float) -> None:
        self.index, self.form = index, form
        self.hidden = False
        """A hidden body is still in play, but is not drawn."""
        self._world = world
        self._is_mover = False
        self._state = world.bodies[index]
        self._inertia_per_kg_m2 = inertia_per_kg_m2
        self._pose = doubles_at(self._state, "position", 8)
        self._velocity = doubles_at(self._state, "velocity", 3)

    @property
    def position(self) -> Vec3:
        pose = self._pose
        return pose[0], pose[1], pose[2]

    @position.setter
    def position(self, value: Sequence[float]) -> None:
        pose = self._pose
        pose[0], pose[1], pose[2] = triple("position", value)
        self._rearranged()

    @property
    def velocity(self) -> Vec3:
        velocity = self._velocity
        return velocity[0], velocity[1], velocity[2]

    @velocity.setter
    def velocity(self, value: Sequence[float]) -> None:
        velocity = self._velocity
        velocity[0], velocity[1], velocity[2] = triple("velocity", value)
        self._mark_as_mover()

    @property
    def spin_rad_s(self) -> Vec3:
        spin = self._state.spin
        return spin.x, spin.y, spin.z

    @spin_rad_s.setter
    def spin_rad_s(self, value: Sequence[float]) -> None:
        assign(self._state.spin, "spin_rad_s", value)
        self._mark_as_mover()

    @property
    def size_m(self) -> Vec3:
        """Along its own axes, before any scale. A plane has none."""
        half, radius_m = self._state.half_size, self._state.radius
        if self.form == "plane":
            return ZERO
        return 2 * (half.x + radius_m), 2 * (half.y + radius_m), 2 * (half.z + radius_m)

    @property
    def normal(self) -> Vec3:
        """Of a plane: toward its open side."""
        half = self._state.half_size
        return self.to_world((half.x, half.y, half.z)) if self.form == "plane" else ZERO

    @property
    def is_held(self) -> bool:
        return self._state.hand != NOBODY

    @property
    def pose(self) -> list[float]:
        """Position, orientation (w, x, y, z) and scale, which is 0 while it is not to be seen."""
        pose = list(self._pose)
        if self.hidden or not self._state.enabled:
            pose[7] = 0.0
        return pose

    @property
    def mass_kg(self) -> float:
        """Infinite for a wall or a paddle: it keeps the velocity that you give it."""
        return 1 / self._state.inverse_mass if self._state.inverse_mass else math.inf

    @mass_kg.setter
    def mass_kg(self, value: float) -> None:
        inverse = 1 / in_range("mass_kg", value, 1e-6)
        if inverse and self.form == "plane":
            raise ValueError("a plane cannot have a finite mass")
        self._state.inverse_mass = inverse
        self._state.inverse_inertia = inverse / self._inertia_per_kg_m2
        self._state.forced = Vector()
        if inverse:
            self._mark_as_mover()
        self._rearranged()

    @property
    def enabled(self) -> bool:
        """A disabled body is out of play: unmoved, untouched and unseen."""
        return self._state.enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self._state.enabled = value
        self._rearranged()

    @property
    def layers(self) -> int:
        """A bit mask. Two bodies meet only if they share a layer."""
        return self._state.layers

    @layers.setter
    def layers(self, value: int) -> None:
        self._state.layers = value
        self._rearranged()

    @property
    def scale(self) -> float:
        """Multiplies its size, and leaves its mass alone."""
        return self._state.scale

    @scale.setter
    def scale(self, value: float) -> None:
        self._state.scale = positive("scale", value)
        self._rearranged()

    @property
    def max_speed_m_s(self) -> float:
        return self._state.max_speed

    @max_speed_m_s.setter
    def max_speed_m_s(self, value: float) -> None:
        self._state.max_speed = in_range("max_speed_m_s", value, 0, MAX_SPEED_M_S)

    @property
    def pace(self) -> float:
        """From 1 down to 0: it keeps to the same path, in slow motion."""
        return self._state.pace

    @pace.setter
    def pace(self, value: float) -> None:
        self._state.pace = in_range("pace", value, 0, 1)

    @property
    def orientation(self) -> tuple[float, float, float, float]:
        """A unit quaternion: w, x, y, z."""
        pose = self._pose
        return pose[3], pose[4], pose[5], pose[6]

    @orientation.setter
    def orientation(self, value: Sequence[float]) -> None:
        size = positive("the orientation's length", math.hypot(*value))
        pose = self._pose
        pose[3], pose[4], pose[5], pose[6] = (part / size for part in value)
        self._rearranged()

    def to_world(self, direction: Vec3) -> Vec3:
        """Turn a direction as the body is turned."""
        return rotated(direction, self._state.orientation, 1.0)

    def turn_to(self, axis: Sequence[float], angle_rad: float) -> None:
        """Set the orientation, as a turn about `axis` from how the body was made."""
        x, y, z = triple("axis", axis)
        factor = math.sin(angle_rad / 2) / positive("the axis's length", math.hypot(x, y, z))
        self.orientation = (math.cos(angle_rad / 2), x * factor, y * factor, z * factor)

    def confine(self, *, moves: str, spins: str = "") -> None:
        """Let it move along, and spin about, only the named axes: `moves="xy", spins="z"`."""
        if not set(moves + spins) <= set("xyz"):
            raise ValueError(f"axes are named x, y and z, not {moves + spins!r}")
        assign(self._state.free_axes, "moves", [float(axis in moves) for axis in "xyz"])
        assign(self._state.spin_axes, "spins", [float(axis in spins) for axis in "xyz"])

    def resist(self, *, drag_per_s: float = 0.0, floor_friction: float = 0.0) -> None:
        """Slow it by drag, and by Coulomb friction on a level floor that need not be a body."""
        self._state.drag_per_s = in_range("drag_per_s", drag_per_s, 0, 1e6)
        self._state.floor_braking = in_range("floor_friction", floor_friction, 0, 100) * EARTH_M_S2

    def coat(self, material: Material) -> None:
        state = self._state
        state.restitution, state.friction = material.restitution, material.friction
        state.stiffness, state.damping_ratio = material.stiffness_n_m, material.damping_ratio
        state.give = material.give_m if math.isfinite(material.stiffness_n_m) else 0.0
        state.ring_hz, state.ring_n_s_m = material.ring_hz, material.ring_n_s_m
        state.ring_decay_per_s = material.ring_decay_per_s

    def _rearranged(self) -> None:
        self._world.slack = 0.0

    def _mark_as_mover(self) -> None:
        if not self._is_mover:
            self._is_mover, world = True, self._world
            world.movers[world.mover_count] = self.index
            world.mover_count += 1

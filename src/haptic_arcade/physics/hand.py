"""A hand in a world, as Python sees it."""

import ctypes
import math
import struct
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from haptic_arcade.physics.body import Body
from haptic_arcade.physics.checks import assign, in_range, positive, triple
from haptic_arcade.physics.layout import doubles_at
from haptic_arcade.physics.state import NOBODY, STEP_HZ, FeelState, Vec3, WorldState

TOW_EXPIRY_S = 0.1

_write_motion = struct.Struct("6d").pack_into
_read_vector = struct.Struct("3d").unpack_from


@dataclass(frozen=True, kw_only=True)
class Feel:
    """What the real hand feels besides walls. The default leaves free space free."""

    mass_kg: float = 0.0
    """Inertia, through a critically damped coupling to the held body."""
    damping_n_s_m: float = 0.0
    friction_n: float = 0.0
    slip_m_s: float = 0.05
    """Friction is viscous below this speed and Coulomb above. Too low a value buzzes."""
    texture_n: float = 0.0
    """Extra friction on the ridges of a grid."""
    texture_pitch_m: float = 0.03
    """Between ridges, measured in the world."""
    recoil: float = 0.25
    """The share of a rigid impact's impulse that is felt. All of it would saturate a device."""
    contact_limit_n: float = 4.0
    """The most that impacts and soft contacts may add."""
    texture_spread: float = 0.0
    """From 0, every ridge alike, to 1, each of its own random height, like sand."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            in_range(name, value, 0, 1000)
        in_range("texture_spread", self.texture_spread, 0, 1)
        positive("slip_m_s", self.slip_m_s)
        positive("texture_pitch_m", self.texture_pitch_m)


class Hand:
    """Goes where it is put, even into a wall, and reports the force that it should feel."""

    def __init__(self, world: WorldState, index: int) -> None:
        self._world = world
        self._index = index
        self._state = world.hands[index]
        self._motion = doubles_at(self._state, "position", 6)
        self._force = doubles_at(self._state, "force", 3)
        self._gliding = False
        self._turn = doubles_at(self._state, "turn", 6)
        self._state.body = self._state.carrier = NOBODY
        self.address, self.world_address = ctypes.addressof(self._state), ctypes.addressof(world)
        self.feel = Feel()
        self.fit(stiffness_n_m=400.0, damping_n_s_m=1.0)

    @property
    def position(self) -> Vec3:
        return _read_vector(self._motion)

    @property
    def velocity(self) -> Vec3:
        return _read_vector(self._motion, 24)

    @property
    def force(self) -> Vec3:
        """In newtons, as of the last step, and before the guard."""
        return _read_vector(self._force)

    @property
    def turn(self) -> Vec3:
        """Of a hand that rides: its orientation, as an axis whose length is the angle."""
        return _read_vector(self._turn)

    @turn.setter
    def turn(self, value: Sequence[float]) -> None:
        turn = self._turn
        turn[0], turn[1], turn[2] = triple("turn", value)

    @property
    def way_out(self) -> Vec3:
        """The shortest move that takes the hand out of the walls."""
        way_out = self._state.way_out
        return way_out.x, way_out.y, way_out.z

    @property
    def feel(self) -> Feel:
        return self._feel

    @feel.setter
    def feel(self, value: Feel) -> None:
        self._feel = value
        self._state.feel = FeelState(*astuple(value))

    def place(
        self,
        x: float,
        y: float,
        z: float = 0.0,
        vx: float = 0.0,
        vy: float = 0.0,
        vz: float = 0.0,
    ) -> None:
        """Say where the hand is now, and how fast it moves. It stays there until told again."""
        if self._gliding:
            self._gliding = False
            self._state.glide_steps = 0
        _write_motion(self._motion, 0, x, y, z, vx, vy, vz)

    def glide_to(self, target: Vec3, seconds: float) -> None:
        """Move there at a steady speed. This is how slow inputs become smooth motion."""
        motion = self._motion
        steps = math.ceil(seconds * STEP_HZ) or 1
        rate = STEP_HZ / steps
        motion[3] = (target[0] - motion[0]) * rate
        motion[4] = (target[1] - motion[1]) * rate
        motion[5] = (target[2] - motion[2]) * rate
        self._state.glide_steps = steps
        self._gliding = True

    def hold(self, body: Body | None, *, ease_s: float = 0.0) -> None:
        """Make `body` this hand's proxy. With None, the held body keeps the velocity it has.

        Force comes in over `ease_s`, so that taking hold inside a wall is no kick.
        """
        in_range("ease_s", ease_s, 0, 1000)
        bodies = self._world.bodies
        if body is not None:
            if body.mass_kg == math.inf:
                raise ValueError("a hand can hold only a body that has a mass_kg")
            if bodies[body.index].hand not in (NOBODY, self._index):
                raise ValueError("another hand holds that body")
        if self._state.body != NOBODY:
            bodies[self._state.body].hand = NOBODY
        self._state.body = NOBODY if body is None else body.index
        self._state.faded = float(ease_s > 0)
        self._state.fade_per_step = 1 / max(ease_s * STEP_HZ, 1)
        if body is not None:
            bodies[body.index].hand = self._index
            self._world.slack = 0.0  # a held body has other neighbours

    def ride(self, carrier: Body) -> None:
        """From now on its position is relative to that body, and what it holds turns with it."""
        self._state.carrier = carrier.index

    def twist(self, turn: Sequence[float]) -> None:
        """Turn what it holds by this much more than the hand is turned."""
        own = self._turn
        own[3], own[4], own[5] = triple("turn", turn)

    def kick(self, force: Sequence[float]) -> None:
        """Start a push that dies away in about 70 ms. It replaces the last."""
        assign(self._state.kick, "force", force)

    def tow(self, target: Sequence[float] | None) -> None:
        """Pull the hand toward a place, for TOW_EXPIRY_S unless renewed. None lets go."""
        state = self._state
        if target is None:
            state.tow_steps = 0
            return
        if not state.tow_steps:
            state.tow_at = state.position
        assign(state.tow_goal, "target", target)
        state.tow_steps = round(TOW_EXPIRY_S * STEP_HZ)

    def tether(self, anchor: Sequence[float], stiffness_n_m: float) -> None:
        """Tie the real hand to a place by a spring, no stiffer than a wall. At 0 it is cut."""
        assign(self._state.tether_at, "anchor", anchor)
        self._state.tether_n_m = in_range("stiffness_n_m", stiffness_n_m, 0, 1e6)

    def push(self, force: Sequence[float]) -> None:
        """Add a force of your own, until the next call. It draws on the guard's energy budget."""
        assign(self._state.applied_force, "force", force)

    def fit(self, *, stiffness_n_m: float, damping_n_s_m: float, scale: float = 1.0) -> None:
        """Set how hard walls are at the real hand, which moves `scale` times less than this one."""
        self._state.stiffness = positive("stiffness_n_m", stiffness_n_m)
        self._state.damping = in_range("damping_n_s_m", damping_n_s_m, 0, 1000)
        self._state.scale = positive("scale", scale)

"""A world of bodies and hands, stepped by the compiled kernel."""

import ctypes
import math
from collections.abc import Sequence
from typing import NamedTuple, TypedDict, Unpack

from haptic_arcade.errors import FaultError
from haptic_arcade.physics import state as layouts
from haptic_arcade.physics.body import Body, Form
from haptic_arcade.physics.checks import assign, in_range, positive, triple
from haptic_arcade.physics.hand import Hand
from haptic_arcade.physics.layout import doubles_at
from haptic_arcade.physics.materials import PLASTIC, Material
from haptic_arcade.physics.state import STEP_S, Vec3

_SHAPES = {"ball": layouts.ROUND, "disc": layouts.ROUND, "box": layouts.BOX, "plane": layouts.PLANE}
_FAULTS = {
    layouts.NOT_FINITE: "a position or force in the physics is not a finite number",
    layouts.OVERCROWDED: (
        f"too many bodies touch at once (the limits are {layouts.MAX_CONTACTS} contacts "
        f"and {layouts.MAX_REPORTS} reported in one step)"
    ),
}


class Contact(NamedTuple):
    """Two bodies met or parted. The normal points from `second` to `first`."""

    first: Body
    second: Body
    began: bool
    position: Vec3
    normal: Vec3
    speed_m_s: float

    def other(self, body: Body) -> Body | None:
        """What `body` met, or None if this contact is not its own."""
        if self.first is body:
            return self.second
        return self.first if self.second is body else None


class BodyOptions(TypedDict, total=False):
    material: Material
    layers: int
    """A bit mask. Two bodies meet only if they share a layer; the default is all of them."""
    sensor: bool
    """Notices what passes through it, and stops nothing."""
    watched: bool
    """Its contacts are reported, and end a batch of steps."""


class World:
    """Bodies and hands in SI units, with z up, at a fixed step of 0.25 ms.

    >>> world = World()
    >>> wall = world.add_plane((0.1, 0), normal=(-1, 0))
    >>> hand = world.add_hand(world.add_disc((0, 0), radius_m=0.02, mass_kg=0.1))
    >>> hand.place(0.085, 0)
    >>> world.step(400)
    400
    >>> round(hand.force[0], 2)
    -2.0
    """

    def __init__(self, gravity: Sequence[float] = (0.0, 0.0, 0.0)) -> None:
        from haptic_arcade.physics.kernel.step import step  # noqa: PLC0415 - it loads Numba

        self._step = step
        self._state = layouts.WorldState()
        self._address = ctypes.addressof(self._state)
        self._gravity = doubles_at(self._state, "gravity", 3)
        self.bodies: list[Body] = []
        self.hands: list[Hand] = []
        self.gravity = gravity

    @property
    def gravity(self) -> Vec3:
        gravity = self._gravity
        return gravity[0], gravity[1], gravity[2]

    @gravity.setter
    def gravity(self, value: Sequence[float]) -> None:
        gravity = self._gravity
        gravity[0], gravity[1], gravity[2] = triple("gravity", value)

    @property
    def time_s(self) -> float:
        return self._state.steps * STEP_S

    def step(self, most: int = 1) -> int:
        """Take up to `most` steps, and return how many. A watched contact ends the batch."""
        taken = self._step(self._address, most)
        if taken < 0:
            raise FaultError(_FAULTS[self._state.fault])
        return taken

    def contacts(self) -> Sequence[Contact]:
        """The watched contacts of the last step."""
        count = self._state.report_count
        if not count:
            return ()
        return [
            Contact(
                self.bodies[report.first],
                self.bodies[report.second],
                report.began,
                (report.position.x, report.position.y, report.position.z),
                (report.normal.x, report.normal.y, report.normal.z),
                report.speed,
            )
            for report in self._state.reports[:count]
        ]

    def add_ball(
        self,
        position: Sequence[float],
        *,
        radius_m: float,
        mass_kg: float = math.inf,
        **options: Unpack[BodyOptions],
    ) -> Body:
        inertia = 0.4 * positive("radius_m", radius_m) ** 2
        body = self._add("ball", position, (0, 0, 0), radius_m, mass_kg, inertia, options)
        body.confine(moves="xyz", spins="xyz")
        return body

    def add_disc(
        self,
        position: Sequence[float],
        *,
        radius_m: float,
        mass_kg: float = math.inf,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """A disc stays at its height, and meets others as a ball of its radius would."""
        inertia = 0.5 * positive("radius_m", radius_m) ** 2
        body = self._add("disc", position, (0, 0, 0), radius_m, mass_kg, inertia, options)
        body.confine(moves="xy", spins="z")
        return body

    def add_box(
        self,
        position: Sequence[float],
        *,
        size_m: Vec3,
        rounding_m: float = 0.0,
        mass_kg: float = math.inf,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """A wall, or with a velocity or a hand, a paddle. Contacts never turn a box."""
        sides = [positive("size_m", side) for side in triple("size_m", size_m)]
        in_range("rounding_m", rounding_m, 0, min(sides) / 2)
        half = [side / 2 - rounding_m for side in sides]
        body = self._add("box", position, half, rounding_m, mass_kg, math.inf, options)
        body.confine(moves="xyz")
        return body

    def add_plane(
        self, position: Sequence[float], *, normal: Sequence[float], **options: Unpack[BodyOptions]
    ) -> Body:
        """An endless wall. The normal points to its open side."""
        size = positive("the normal's length", math.hypot(*triple("normal", normal)))
        unit = [part / size for part in normal]
        return self._add("plane", position, unit, 0.0, math.inf, math.inf, options)

    def add_hand(self, body: Body | None = None) -> Hand:
        """Add a hand, holding `body` where it stands."""
        if len(self.hands) == layouts.MAX_HANDS:
            raise ValueError(f"a world holds at most {layouts.MAX_HANDS} hands")
        hand = Hand(self._state, len(self.hands))
        if body is not None:
            hand.hold(body)
            hand.place(*body.position)
        self.hands.append(hand)
        self._state.hand_count += 1
        return hand

    def _add(
        self,
        form: Form,
        position: Sequence[float],
        half_size: Sequence[float],
        radius_m: float,
        mass_kg: float,
        inertia_per_kg_m2: float,
        options: BodyOptions,
    ) -> Body:
        if unknown := options.keys() - BodyOptions.__annotations__.keys():
            raise TypeError(f"a body has no option named {', '.join(sorted(unknown))}")
        index = len(self.bodies)
        if index == layouts.MAX_BODIES:
            raise ValueError(f"a world holds at most {layouts.MAX_BODIES} bodies")
        state = self._state.bodies[index]
        state.shape, state.radius, state.hand = _SHAPES[form], radius_m, layouts.NOBODY
        state.orientation.w = state.scale = state.pace = 1.0
        state.max_speed = layouts.MAX_SPEED_M_S
        state.layers = options.get("layers", -1)
        state.sensor, state.watched = options.get("sensor", False), options.get("watched", False)
        assign(state.half_size, "size", half_size)
        body = Body(self._state, index, form, inertia_per_kg_m2)
        body.position = position
        body.coat(options.get("material", PLASTIC))
        body.mass_kg = mass_kg
        body.enabled = True
        self.bodies.append(body)
        self._state.body_count += 1
        return body

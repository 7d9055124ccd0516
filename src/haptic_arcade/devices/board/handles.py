"""Hapkits and the pantograph, whose walls and springs the board renders by itself.

The board knows no kinematics. Each wall is sent as a flat one in the joints' space, true about
where the hand will be when it arrives.
"""

import math
from abc import abstractmethod

from msgspec import structs

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.board import Sample
from haptic_arcade.devices.board.protocol import FULL_DIRECTION, FULL_TORQUE, TICK_HZ, Rig
from haptic_arcade.devices.board.rig import BoardRig
from haptic_arcade.devices.calibration import Calibration, Joint
from haptic_arcade.devices.five_bar import (
    CENTRE_M,
    LINKS,
    PEAK_N_M,
    SENSOR_STEP_RAD,
    FiveBar,
    Pair,
    Pose,
    transposed,
)
from haptic_arcade.devices.kinds import HAPKITS_PER_BOARD, Address
from haptic_arcade.devices.linkages import Arms, Lever, torque_shares
from haptic_arcade.devices.local_model import MAX_WALLS, LocalModel
from haptic_arcade.devices.polarity import Jointed
from haptic_arcade.devices.rack import Rack, build_of
from haptic_arcade.devices.stiffness import Wall
from haptic_arcade.devices.virtual_kinds import HAPKIT, PANTOGRAPH
from haptic_arcade.errors import ArcadeError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import within

RATE_HZ = 1000
HANDLE_M = HAPKIT.abilities.sensor_step_m / SENSOR_STEP_RAD
"""From a Hapkit's pivot to the hand."""
# The inner links at a right angle, which the corner of a sheet of paper shows.
HOME_RAD = (math.pi / 4, 3 * math.pi / 4)
_AXES = ((1.0, 0.0), (0.0, 1.0))


def _short(value: float) -> int:
    return round(within(value, 32767))


def _reversals(joints: tuple[Joint, Joint]) -> int:
    first, second = (joint.is_reversed for joint in joints)
    return first * protocol.REVERSE_FIRST | second * protocol.REVERSE_SECOND


class BoardHandle(BoardRig, Jointed):
    trouble = "It was opened with forces off. Start the match again to have them."
    wall: Wall
    """No delay touches it."""
    rendered_j = 0.0
    """The work that the local model has done on the hand, since this was last set to 0."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        self._rendered = (0, 0)
        self._is_homed = False
        self._set_up()
        self._find_home()
        self._move_to(self.counts)

    def check(self) -> None:
        """Two wires are easily swapped, and a wall would then pull the hand in."""
        for joint in self.joints if self.trouble else ():
            motor = f"Motor {joint + 1} of {self.address}"
            if (polarity := self.polarity(joint)) < 0:
                raise ArcadeError(
                    f"{motor} pushes the wrong way, so it was stopped. "
                    f"Run `haptic-arcade devices setup {self.address}`."
                )
            if polarity == 0:
                raise ArcadeError(
                    f"{motor} could not be checked. See that it has power, and hold the handle "
                    "lightly and still as it is opened."
                )
        self.trouble = ""

    def wall_at(self, delay_s: float) -> Wall:
        return self.wall

    @property
    def rendered_n(self) -> Pair:
        """The local model's latest force."""
        unit_j = self.linkage.full_j / FULL_TORQUE
        first, second = self._rendered[0] * unit_j, self._rendered[1] * unit_j
        (a_x, a_y), (b_x, b_y) = self.pose.by_first, self.pose.by_second
        if len(self.joints) == 1:
            return (second / b_x if self.joints[0] else first / a_x), 0.0
        area = a_x * b_y - a_y * b_x or math.inf
        return (first * b_y - second * a_y) / area, (second * a_x - first * b_x) / area

    def twist(self, shares: Pair) -> None:
        self._part.walls = self._part.springs = ()
        self._send(self.counts, shares, float(any(shares)))

    def render(self, model: LocalModel) -> None:
        origin, pose = self.counts, self.pose
        if len(self.joints) == 2 and pose.soundness:
            (a_x, a_y), (b_x, b_y), (x, y) = pose.by_first, pose.by_second, model.ahead_m
            area = a_x * b_y - a_y * b_x
            first, second = (x * b_y - y * b_x) / area, (y * a_x - x * a_y) / area
            origin = (origin[0] + round(first), origin[1] + round(second))
            pose = self.linkage.pose(origin)
        # Near a singular pose, a small torque is a large force.
        limit = model.share * pose.soundness
        # The same torque is more force one way than another, so heed the ways that matter now.
        rendered_n, push_n = self.rendered_n, model.push_n
        ways = [(rendered_n[0] + push_n[0], rendered_n[1] + push_n[1]), *model.walls[:1]]
        peak_n, full_j = self.abilities.peak_force_n, self.linkage.full_j
        limit *= min(
            [
                1.0,
                *(
                    peak_n * max(map(abs, transposed(pose, (x, y)))) / (full_j * size)
                    for x, y, *_ in ways
                    if (size := math.hypot(x, y))
                ),
            ]
        )
        walls = model.walls[: MAX_WALLS * len(self.joints) // 2] if limit else ()
        self._part.walls = [self._element(pose, *wall) for wall in walls]
        self._part.springs = [
            self._element(pose, *axis, anchor_m, model.spring_n_m, model.drag_n_s_m)
            for axis, anchor_m in zip(_AXES[: len(self.joints)], model.anchor_m, strict=False)
            if limit and (model.spring_n_m or model.drag_n_s_m)
        ]
        self._send(origin, torque_shares(self.linkage, pose, model.push_n), limit)

    def _element(
        self, pose: Pose, x: float, y: float, place_m: float, stiffness: float, damping: float
    ) -> bytes:
        first, second = transposed(pose, (x, y))
        m_per_count = max(abs(first), abs(second))
        depth_m = place_m - x * pose.tip_m[0] - y * pose.tip_m[1]
        torque_per_n_m = FULL_TORQUE * m_per_count**2 / self.linkage.full_j
        return protocol.ELEMENT_LAYOUT.pack(
            round(FULL_DIRECTION * first / m_per_count),
            round(FULL_DIRECTION * second / m_per_count),
            _short(16 * depth_m / m_per_count),
            _short(16 * stiffness * torque_per_n_m),
            _short(4 * damping * TICK_HZ * torque_per_n_m),
        )

    def _send(self, origin: Pair, shares: Pair, limit: float) -> None:
        board = self.board
        for joint in self.joints:
            board.origin[joint] = int(origin[joint]) & 0xFFFF
            board.push[joint] = round(FULL_TORQUE * shares[joint])
            board.limit[joint] = int(255 * limit)
        board.answer(self._part)

    def _locate(self, sample: Sample) -> Vec3:
        first, second, first_torque, second_torque = sample.channels
        if not self._is_homed:
            self._is_homed, self.counts = True, (first, second)
            self._find_home()
        self.buttons = int(sample.flags & protocol.GRIPPED != 0)
        self._rendered, counts = (first_torque, second_torque), self.counts
        moved = (
            math.remainder(first - counts[0], 1 << 16),
            math.remainder(second - counts[1], 1 << 16),
        )
        for joint in self.joints:
            self.rendered_j += (
                self._rendered[joint] * moved[joint] * self.linkage.full_j / FULL_TORQUE
            )
        return self._move_to((counts[0] + moved[0], counts[1] + moved[1]))

    def _allow_for(self, share: float) -> None:
        """A coarser sensor than usual, or a shorter and lighter arm, holds less."""
        stiffness_n_m, damping_n_s_m, _ = self.wall
        self.wall = Wall(stiffness_n_m * min(share, 1.0), damping_n_s_m * min(share, 1.0))

    def _home_counts(self, index: int, joint: Joint) -> float:
        """The sensor is absolute within a wrap, so being near home is enough to find it."""
        if self.calibration.has_encoders:
            return self.counts[index]
        return self.counts[index] - math.remainder(
            self.counts[index] - joint.home_counts, joint.wrap_counts
        )

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _find_home(self) -> None:
        """Make the linkage, from the first counts."""


class Hapkit(BoardHandle):
    wall = Wall(4000.0, 7.5)

    def _set_up(self) -> None:
        nominal, joint = HAPKIT.abilities, self.calibration.joints[self.address.unit - 1]
        self.abilities = structs.replace(
            nominal,
            rate_hz=RATE_HZ,
            graded_motors=True,
            workspace_m=nominal.workspace_m * min(self.calibration.travel_m / HAPKIT.travel_m, 1.0),
            sensor_step_m=abs(joint.rad_per_count) * HANDLE_M,
        )
        self._allow_for(nominal.sensor_step_m / self.abilities.sensor_step_m)
        self.joints = self.motors = (self.address.unit - 1,)
        # Both are set up at once, so that opening the second leaves the first's counts alone.
        first, second = (
            self.calibration
            if unit == self.address.unit
            else build_of(self.address._replace(unit=unit))
            for unit in range(1, HAPKITS_PER_BOARD + 1)
        )
        joints = (first.joints[0], second.joints[1])
        self.board.become(Rig.HAPKITS, _reversals(joints), [each.wrap_counts for each in joints])

    def _find_home(self) -> None:
        [index] = self.joints
        joint = self.calibration.joints[index]
        m_per_count = joint.rad_per_count * HANDLE_M
        full_j = self.abilities.peak_force_n * abs(m_per_count)
        self.linkage = Lever(index, self._home_counts(index, joint), m_per_count, full_j)


class Pantograph(BoardHandle):
    wall = Wall(4000.0, 12.0)

    def _set_up(self) -> None:
        calibration, nominal = self.calibration, PANTOGRAPH.abilities
        self._size = sum(calibration.links_m) / (LINKS.inner_m + LINKS.outer_m)
        self._step_rad = sum(abs(joint.rad_per_count) for joint in calibration.joints) / 2
        self.abilities = structs.replace(
            nominal,
            rate_hz=RATE_HZ,
            buttons=1,
            workspace_m=nominal.workspace_m * self._size,
            sensor_step_m=nominal.sensor_step_m * self._size * self._step_rad / SENSOR_STEP_RAD,
        )
        self._allow_for(min(nominal.sensor_step_m / self.abilities.sensor_step_m, self._size))
        options = _reversals(calibration.joints) | calibration.has_encoders * protocol.ENCODERS
        self.board.become(
            Rig.PANTOGRAPH, options, [each.wrap_counts for each in calibration.joints]
        )

    def _find_home(self) -> None:
        first, second = self.calibration.joints
        self.linkage = Arms(
            FiveBar(*self.calibration.links_m),
            (
                HOME_RAD[0] - first.rad_per_count * self._home_counts(0, first),
                HOME_RAD[1] - second.rad_per_count * self._home_counts(1, second),
            ),
            (first.rad_per_count, second.rad_per_count),
            (CENTRE_M[0] * self._size, CENTRE_M[1] * self._size),
            PEAK_N_M * self._step_rad,
        )

"""The tilt board: an MPU-6050, two vibration motors and a solenoid."""

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.board import Sample
from haptic_arcade.devices.board.rig import BoardRig
from haptic_arcade.devices.calibration import Calibration, Way
from haptic_arcade.devices.fusion import TiltFusion
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.motion import PULL_STEP_M_S2, TURN_STEP_RAD_S, Motion
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.virtual_kinds import TILT_BOARD, TILT_MOTOR_RANGES
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, cross, dot, scaled

LONGEST_GAP_S = 0.05


def direction_of(way: Way) -> Vec3:
    x, y, z = (float(way[0] + "1") * (axis == way[1]) for axis in "xyz")
    return x, y, z


class TiltBoard(BoardRig):
    abilities = TILT_BOARD.abilities
    motor_ranges = TILT_MOTOR_RANGES
    pull_m_s2 = ZERO
    """Along the sensor's own axes."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        self._fusion = TiltFusion(1 / self.abilities.rate_hz)
        super().__init__(address, calibration, rack)
        right, up = direction_of(calibration.right), direction_of(calibration.up)
        self._axes = (right, cross(up, right), up)
        self._fused_s = 0.0
        self.motors = (1, 0) if calibration.swaps_motors else (0, 1)
        self.board.become(protocol.Rig.TILT_BOARD, calibration.strikes_low * protocol.STRIKES_LOW)

    def push(self, force_n: Vec3) -> None:
        self.board.answer(self._part)

    def tap(self, time_s: float) -> None:
        self.board.taps += 1

    def _locate(self, sample: Sample) -> Vec3:
        if sample.time_s - self._fused_s > LONGEST_GAP_S:
            self._fusion.restart()
        self._fused_s = sample.time_s
        x, y, z, about_x, about_y, about_z = sample.channels
        self.pull_m_s2 = scaled((x, y, z), PULL_STEP_M_S2)
        turn_rad_s = scaled((about_x, about_y, about_z), TURN_STEP_RAD_S)
        right, far = self._fusion.update(Motion(self._own(turn_rad_s), self._own(self.pull_m_s2)))
        return right * self.abilities.lever_m, far * self.abilities.lever_m, 0.0

    def _own(self, sensed: Vec3) -> Vec3:
        right, forward, up = self._axes
        return dot(sensed, right), dot(sensed, forward), dot(sensed, up)

    def _silence(self) -> str:
        if self.board.status.has_imu:
            return super()._silence()
        return "finds no MPU-6050. Check its power, SDA on A4 and SCL on A5"

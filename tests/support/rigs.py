"""The seeds' rigs: the emulated board, wired to the simulated handles, sensors and IMU."""

import math

from msgspec import structs

from haptic_arcade.devices.board.handles import HANDLE_M, HOME_RAD
from haptic_arcade.devices.calibration import Calibration, Joint
from haptic_arcade.devices.five_bar import CENTRE_M, LINKS, PEAK_N_M, SENSOR_STEP_RAD, pose_at
from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.devices.virtual_kinds import HAPKIT, PANTOGRAPH, TILT_BOARD
from haptic_arcade.devices.virtual_pantograph import VirtualPantograph
from haptic_arcade.devices.virtual_tilt import SimulatedImu, motion_of
from haptic_arcade.physics import EARTH_M_S2, STEP_S
from support.chip import Chip

# Every build differs. These sensors read anything at home, and the second runs backward.
HOME_COUNTS = (412, 77)
SENSOR_WAYS = (1, -1)
RAW_OFFSET, WRAP_COUNTS = 50, 920
ENCODER_STEP_RAD = math.tau / 2048 * 4.75 / 75


def undelayed(mechanism, delay_s=0.0):
    return structs.replace(
        mechanism, abilities=structs.replace(mechanism.abilities, delay_s=delay_s)
    )


class Rig:
    """Each step, the board runs from half a step before the handle's time to half a step after."""

    handles = ()

    def __init__(self):
        self.chip = Chip()
        self.pins = self.chip.pins
        self.steps = 0
        self.watchers = []

    @property
    def time_s(self):
        return self.steps * STEP_S

    @property
    def handle(self):
        return self.handles[0]

    @property
    def is_off(self):
        pins = self.pins
        return not (any(pins.duties) or any(pins.highs) or pins.lows[2])

    def step(self, received=b""):
        self._show()
        sent = self.chip.step(received)
        self._drive()
        self.steps += 1
        for handle in self.handles:
            handle.read(self.time_s)
        for watch in self.watchers:
            watch()
        return sent

    def calibration(self, address):
        return Calibration(kind=address.kind, identity=address.place, unit=address.unit)

    def _show(self):
        return

    def _drive(self):
        return


class Motorised(Rig):
    step_rad = SENSOR_STEP_RAD

    def __init__(self):
        super().__init__()
        self.motor_ways = [1, 1]
        self.pins.wrap_counts, self.pins.flyback_s = WRAP_COUNTS, 100e-6

    def calibration(self, address):
        joints = tuple(
            Joint(
                rad_per_count=way * self.step_rad,
                home_counts=home + RAW_OFFSET,
                is_reversed=way < 0,
            )
            for way, home in zip(SENSOR_WAYS, HOME_COUNTS, strict=True)
        )
        has_encoders = bool(self.pins.has_encoders)
        return structs.replace(
            super().calibration(address), joints=joints, has_encoders=has_encoders
        )

    def _show_joint(self, joint, from_home_rad, speed_rad_s):
        per_rad = SENSOR_WAYS[joint] / self.step_rad
        self.pins.counts[joint] = HOME_COUNTS[joint] + from_home_rad * per_rad
        self.pins.counts_per_s[joint] = speed_rad_s * per_rad


class Hapkits(Motorised):
    def __init__(self, count=1):
        super().__init__()
        self.handles = [VirtualHandle(undelayed(HAPKIT)) for _ in range(count)]
        self._states = [(handle._state.position, handle._state.velocity) for handle in self.handles]

    @property
    def force_n(self):
        return self.handle.command[0]

    def _show(self):
        for joint, (position, velocity) in enumerate(self._states):
            self._show_joint(joint, position.x / HANDLE_M, velocity.x / HANDLE_M)

    def _drive(self):
        for joint, handle in enumerate(self.handles):
            share = self.pins.torques[joint] * self.motor_ways[joint]
            handle.push((share * HAPKIT.abilities.peak_force_n, 0.0, 0.0))


def tip_at(first_rad, second_rad):
    x, y = pose_at(LINKS, first_rad, second_rad).tip_m
    return x - CENTRE_M[0], y - CENTRE_M[1], 0.0


class Pantograph(Motorised):
    def __init__(self, encoders=False):
        super().__init__()
        self.handles = [VirtualPantograph(undelayed(PANTOGRAPH))]
        self._joints = joints = self.handle._joints
        joints.first_rad, joints.second_rad = HOME_RAD
        arm = self.handle._state.arm
        arm.x, arm.y, _ = tip_at(*HOME_RAD)
        self.pins.grip = 0
        if encoders:
            self.pins.has_encoders, self.pins.wrap_counts, self.step_rad = 1, 0, ENCODER_STEP_RAD

    def _show(self):
        joints = self._joints
        self._show_joint(0, joints.first_rad - HOME_RAD[0], joints.first_rad_s)
        self._show_joint(1, joints.second_rad - HOME_RAD[1], joints.second_rad_s)

    def _drive(self):
        for joint in range(2):
            self.handle._command[joint] = (
                self.pins.torques[joint] * self.motor_ways[joint] * PEAK_N_M
            )


class TiltBoard(Rig):
    def __init__(self, mounting=lambda x, y, z: (x, y, z)):
        """`mounting` turns the board's right, forward and up into its sensor's axes."""
        super().__init__()
        self.handles = [VirtualHandle(TILT_BOARD)]
        self.pins.imu_address = 0x68
        self.taps = 0
        self._imu, self._mounting, self._is_striking = SimulatedImu(), mounting, False

    def _show(self):
        if self.steps % 4 == 0:
            true = motion_of(self.handle._state, TILT_BOARD.abilities.lever_m)
            turn, pull = (self._mounting(*each) for each in self._imu.measure(true, self.time_s))
            self.pins.imu[:] = [*(each / EARTH_M_S2 for each in pull), *map(math.degrees, turn)]

    def _drive(self):
        is_striking = self.pins.lows[2] > 0
        self.taps += is_striking and not self._is_striking
        self._is_striking = is_striking

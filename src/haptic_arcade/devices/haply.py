"""The Haply 2DIY, on its stock firmware. That has no checksum and no watchdog."""

import contextlib
import math
import struct
from collections import deque
from typing import NamedTuple

from haptic_arcade.devices.calibration import Calibration, HaplyModel
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.five_bar import FiveBar, Pair
from haptic_arcade.devices.hardware import MOST_UNANSWERED, Questions, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.linkages import Arms
from haptic_arcade.devices.polarity import Jointed
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.serial_line import SerialLine
from haptic_arcade.errors import FaultError, OutOfReachError

USB_ID = (0x2341, 0x804D)
# It is native USB, and takes any rate but 0, which hangs up, and 1200, which starts its bootloader.
BAUD = 115_200
DEVICE_ID = 5
PEAK_N_M = 0.123
CENTRE_Y_M = 0.105
# A wall hunts across one count if that changes its force by much more than the friction.
LARGEST_STEP_N = 0.06
# With no checksum, a corrupt angle is known only by a leap that no hand could make.
LARGEST_LEAP_DEG, FASTEST_DEG_S = 5.0, 3000.0
CLOCKWISE, ANTICLOCKWISE, BOTH_PORTS = 0, 1, 0b11

_RESET = b"\0\0"
_SETUP, _STEP, _REPLY = struct.Struct("<10B4f"), struct.Struct("<BB2f"), struct.Struct("<B2f")
_NO_TORQUE = _STEP.pack(2, DEVICE_ID, 0.0, 0.0)


class Model(NamedTuple):
    """Each pair is in the order of the ports."""

    links: FiveBar
    directions: tuple[int, int]
    parked_deg: Pair
    counts_per_turn: Pair


_SPREAD = FiveBar(0.07, 0.09, first_pivot_x_m=0.038)
MODELS: dict[HaplyModel, Model] = {
    "v2": Model(FiveBar(0.07, 0.09), (CLOCKWISE, ANTICLOCKWISE), (-61, 241), (10752, 10752)),
    "v3": Model(_SPREAD, (ANTICLOCKWISE, ANTICLOCKWISE), (12, 168), (4880, 4880)),
    "early-v3": Model(_SPREAD, (ANTICLOCKWISE, ANTICLOCKWISE), (82.77, 97.23), (5219.3, 5299.7)),
}


def _out_of_reach(error: FaultError) -> OutOfReachError:
    return OutOfReachError(f"{error} A 2DIY keeps its last force: switch its power off first.")


class Haply(Jointed):
    """Its counts are degrees. The arms must be parked when it is opened: that is its only home."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        links, directions, parked_deg, counts_per_turn = MODELS[calibration.model]
        # Its firmware sees only half of the counts.
        step_m = links.inner_m * 2 * math.tau / counts_per_turn[0]
        self.abilities = Abilities(
            sensed_axes=2,
            driven_axes=2,
            rate_hz=2000,
            workspace_m=0.042,
            peak_force_n=2.0,
            stiffness_n_m=LARGEST_STEP_N / step_m,
            own_damping_n_s_m=0.2,
            mass_kg=0.03,
            sensor_step_m=step_m,
            delay_s=0.001,
            flick_m_s=0.2,
        )
        degree = math.radians(1)
        centre_m = (links.first_pivot_x_m / 2, CENTRE_Y_M)
        self.linkage = Arms(links, (0, 0), (degree, degree), centre_m, PEAK_N_M * degree, facing=-1)
        self._move_to(parked_deg)
        self._gains = [-PEAK_N_M if joint.is_reversed else PEAK_N_M for joint in calibration.joints]
        self._questions, self._unread = Questions(), b""
        self._is_garbled = False
        self._angles_s = -math.inf
        self._gaps_s: deque[float] = deque(maxlen=4 * MOST_UNANSWERED)
        ports = (BOTH_PORTS, *directions)
        first, second = zip(parked_deg, counts_per_turn, strict=True)
        self._setup = _SETUP.pack(1, DEVICE_ID, *ports, *ports, 0, 0, *first, *second)
        self._line = SerialLine(address.place, BAUD)
        self._line.write(_RESET)
        self._line.write(self._setup)

    def twist(self, shares: Pair) -> None:
        if self._questions.ask():
            first, second = shares[0] * self._gains[0], shares[1] * self._gains[1]
            try:
                self._line.write(_STEP.pack(2, DEVICE_ID, first + 0.0, second + 0.0))  # never -0.0
            except FaultError as error:
                raise _out_of_reach(error) from error

    def stop(self) -> None:
        self._questions.note_stop()
        with contextlib.suppress(FaultError):
            self._line.write(_NO_TORQUE)

    def close(self) -> None:
        self.stop()
        if self._is_garbled:  # it may have taken a stray byte for a reset, and now ignores torques
            with contextlib.suppress(FaultError):
                for frame in (_RESET, self._setup, _NO_TORQUE):
                    self._line.write(frame)
        self._line.close()

    def poll(self, elapsed_s: float) -> list[Reading]:
        try:
            return super().poll(elapsed_s)
        except FaultError as error:
            raise error if self._is_garbled else _out_of_reach(error) from None

    def _take_readings(self) -> list[Reading]:
        self._unread += self._line.read()
        whole = len(self._unread) - len(self._unread) % _REPLY.size
        replies, self._unread = self._unread[:whole], self._unread[whole:]
        readings = []
        for device_id, first, second in _REPLY.iter_unpack(replies):
            time_s = self._questions.answer()
            leap_deg = abs(first - self.counts[0]) + abs(second - self.counts[1])
            # Just after a gap, replies from either side of it may bear the wrong times.
            self._gaps_s.append(time_s - self._angles_s)
            allowed_deg = LARGEST_LEAP_DEG + FASTEST_DEG_S * max(0.01, *self._gaps_s)
            self._is_garbled |= device_id != DEVICE_ID or not leap_deg < min(allowed_deg, 720)
            if not self._is_garbled:
                self._angles_s = time_s
                readings.append(Reading(time_s, self._move_to((first, second))))
        if self._is_garbled:
            raise self._fault(
                "sent corrupt bytes, or was reset. Check its cable, park its arms, and start again"
            )
        self._note_answered(readings)
        return readings

    def _silence(self) -> str:
        return "stopped answering. Check its cable and power, park its arms, and start again"


def send_zeros(port: str) -> None:
    """Though another process may have the port."""
    with contextlib.closing(SerialLine(port, BAUD, exclusive=False)) as line:
        line.write(_NO_TORQUE)

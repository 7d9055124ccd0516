"""A Force Dimension device, through its SDK. Its axes are toward the user, right, and up."""

import ctypes
import time

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.hardware import Hardware, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.turns import turn_of_matrix
from haptic_arcade.devices.vendor_library import VendorLibrary
from haptic_arcade.errors import AbsentError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO

LIBRARY = VendorLibrary(
    "The Force Dimension SDK",
    {
        "linux": ("libdrd.so", "libdhd.so"),
        "darwin": ("libdrd.dylib", "libdhd.dylib"),
        "win32": ("drd64.dll", "dhd64.dll"),
    },
    "FDSDK",
    ("lib/release/*", "lib", "bin"),
    "https://www.forcedimension.com/software/sdk",
)

FALCON = 60
STATUS_SLOTS, IS_IN_RESET = 32, 3


class ForceDimension(Hardware):
    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        self._dhd = dhd = LIBRARY.load()
        dhd.dhdErrorGetLastStr.restype, dhd.dhdHasWrist.restype = ctypes.c_char_p, ctypes.c_bool
        dhd.dhdSetForce.argtypes = [*[ctypes.c_double] * 3, ctypes.c_byte]
        self._id: int = dhd.dhdOpen()
        if self._id < 0:
            raise AbsentError(
                f"No Force Dimension device could be opened: {self._last_error()}. Check its "
                "cable and power. On Linux, install the SDK's udev rule."
            )
        is_falcon = dhd.dhdGetSystemType(self._id) == FALCON
        self.abilities = Abilities(
            sensed_axes=3,
            driven_axes=3,
            rate_hz=1000,
            buttons=1,
            workspace_m=0.04 if is_falcon else 0.055,
            peak_force_n=8.0,
            stiffness_n_m=3000.0,
            own_damping_n_s_m=1.0,
            mass_kg=0.15,
            sensor_step_m=60e-6 if is_falcon else 10e-6,
            delay_s=0.001,
            flick_m_s=0.2,
        )
        self._has_wrist = dhd.dhdHasWrist(self._id)
        self._position = [ctypes.c_double() for _ in range(3)]
        self._pointers = list(map(ctypes.byref, self._position))
        self._frame = (ctypes.c_double * 3 * 3)()
        self._status = (ctypes.c_int * STATUS_SLOTS)()
        self._is_enabled = False

    def push(self, force_n: Vec3) -> None:
        right, forward, up = force_n
        self._sound(self._dhd.dhdSetForce(-forward, right, up, self._id))
        self._delays_s.append(time.perf_counter() - self._sensed_s)

    def stop(self) -> None:
        self._dhd.dhdSetForce(*ZERO, self._id)

    def close(self) -> None:
        self.stop()
        self._dhd.dhdEnableForce(0, self._id)
        self._dhd.dhdClose(self._id)

    def _take_readings(self) -> list[Reading]:
        dhd, time_s = self._dhd, time.perf_counter()
        self._sound(dhd.dhdGetPosition(*self._pointers, self._id))
        if not self._is_enabled:
            self._enable_once_calibrated()
        self.buttons = dhd.dhdGetButtonMask(self._id)
        if self._has_wrist:
            self._sound(dhd.dhdGetOrientationFrame(self._frame, self._id))
            x, y, z = turn_of_matrix([row[:] for row in self._frame])
            self.turn = (y, -x, z)
        x, y, z = (each.value for each in self._position)
        return [Reading(time_s, (y, -x, z))]

    def _enable_once_calibrated(self) -> None:
        self._sound(self._dhd.dhdGetStatus(self._status, self._id))
        if self._status[IS_IN_RESET]:
            self.trouble = (
                "The device gives no force until it is calibrated. "
                "Calibrate it as its manual says, or run the SDK's HapticInit."
            )
            return
        self.stop()
        self._sound(self._dhd.dhdEnableForce(1, self._id))
        self.trouble, self._is_enabled = "", True

    def _sound(self, outcome: int) -> None:
        if outcome < 0:  # a positive one is only a remark, such as a motor at its limit
            raise self._fault(f"failed: {self._last_error()}. Check its cable and power")

    def _last_error(self) -> str:
        text: bytes = self._dhd.dhdErrorGetLastStr()
        return text.decode(errors="replace")

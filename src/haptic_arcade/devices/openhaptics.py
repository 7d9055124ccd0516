"""A Phantom or Touch, through OpenHaptics. Its axes are right, up, and toward the user."""

import ctypes
import math
import time
from collections import deque

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.hardware import DELAY_SAMPLES, STALE_S, Hardware, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.turns import turn_of_matrix
from haptic_arcade.devices.vendor_library import VendorLibrary
from haptic_arcade.errors import AbsentError, ArcadeError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO

LIBRARY = VendorLibrary(
    "OpenHaptics (with the Touch device drivers)",
    {"linux": ("libHD.so",), "win32": ("hd.dll",)},
    "OH_SDK_BASE",
    ("lib", "lib64", "lib/x64/Release"),
    "https://support.3dsystems.com",
)

BUTTONS, POSITION, TRANSFORM, FORCE = 0x2000, 0x2050, 0x2052, 0x2700
CALIBRATION_STYLE, MAX_STIFFNESS, MAX_FORCE = 0x2555, 0x2602, 0x2603
FORCE_OUTPUT, FORCE_CLAMPING = 0x4000, 0x4001
CALIBRATED, NEEDS_UPDATE = 0x5000, 0x5001
BY_ITSELF, BY_INKWELL = 2, 4
NO_DEVICE, TOP_PRIORITY = 0xFFFFFFFF, 0xFFFF
# The errors that a rest puts right: what to say of each, and how long to give no force.
_PASSING_ERRORS = {
    0x200: ("has hot motors", 10.0),
    0x201: ("was asked for too much force", 0.5),
    0x202: ("was asked for too sudden a force", 0.5),
    0x203: ("was moved too fast", 0.5),
    0x204: ("refused a force", 0.5),
}
COMMUNICATION_ERROR = 0x302
# The stack of errors is read at most this deep in one frame.
MOST_ERRORS = 16


class _Error(ctypes.Structure):
    _fields_ = (("code", ctypes.c_uint), ("detail", ctypes.c_int), ("handle", ctypes.c_uint))


_Callback = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_void_p)


class Phantom(Hardware):
    """The library calls `_frame` on a thread of its own, and only that touches the device."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        if any(other.kind == address.kind for other in rack.devices):
            raise ArcadeError("Only one Phantom can be open at a time.")
        self._hd = hd = LIBRARY.load()
        hd.hdInitDevice.restype, hd.hdGetError.restype = ctypes.c_uint, _Error
        hd.hdScheduleAsynchronous.restype = ctypes.c_ulong
        self._handle = ctypes.c_uint(hd.hdInitDevice(address.place.encode() or None))
        if (errors := self._errors()) or self._handle.value == NO_DEVICE:
            raise AbsentError(
                f"OpenHaptics cannot open {address.place or 'its default device'} "
                f"(error {next(iter(errors), 0):#06x}). Check its cable and power, and its name "
                "in the vendor's setup program."
            )
        self._doubles, self._integer = (ctypes.c_double * 16)(), (ctypes.c_int * 1)()
        self._sensed: deque[tuple[Reading, list[float], int]] = deque(maxlen=DELAY_SAMPLES)
        self._order = (ZERO, -math.inf)
        self._error = 0
        self._resume_s: float | None = None

        hd.hdBeginFrame(self._handle)
        stiffness_n_m, peak_n = 1000 * self._get(MAX_STIFFNESS, 1)[0], self._get(MAX_FORCE, 1)[0]
        hd.hdEndFrame(self._handle)
        self.abilities = Abilities(
            sensed_axes=3,
            driven_axes=3,
            rate_hz=1000,
            buttons=2,
            workspace_m=0.07,
            peak_force_n=min(peak_n, 8.0),
            stiffness_n_m=stiffness_n_m,
            own_damping_n_s_m=0.4,
            mass_kg=0.045,
            sensor_step_m=55e-6,
            delay_s=0.002,
            flick_m_s=0.3,
        )
        hd.hdEnable(FORCE_OUTPUT)
        hd.hdEnable(FORCE_CLAMPING)
        self._callback = _Callback(self._frame)
        priority = ctypes.c_ushort(TOP_PRIORITY)
        self._schedule = ctypes.c_ulong(hd.hdScheduleAsynchronous(self._callback, None, priority))
        hd.hdStartScheduler()

    def push(self, force_n: Vec3) -> None:
        self._order = (force_n, self._sensed_s)

    def stop(self) -> None:
        self.push(ZERO)

    def close(self) -> None:
        self.stop()
        time.sleep(0.01)  # for the zero to go out
        self._hd.hdStopScheduler()
        self._hd.hdUnschedule(self._schedule)
        self._hd.hdDisableDevice(self._handle)

    def _take_readings(self) -> list[Reading]:
        if self._error == COMMUNICATION_ERROR:
            raise self._fault("was unplugged, or has lost power. Check its cables")
        if self._error:
            raise self._fault(
                f"gave OpenHaptics error {self._error:#06x}. Run the vendor's diagnostic"
            )
        sensed = [self._sensed.popleft() for _ in range(len(self._sensed))]
        if sensed:
            _, columns, self.buttons = sensed[-1]
            x, y, z = turn_of_matrix([columns[row:12:4] for row in range(3)])
            self.turn = (x, -z, y)
        return [reading for reading, _, _ in sensed]

    def _frame(self, _data: int | None) -> int:
        hd, now_s = self._hd, time.perf_counter()
        hd.hdBeginFrame(self._handle)
        x, y, z = self._get(POSITION, 3)
        reading = Reading(now_s, (x / 1000, -z / 1000, y / 1000))
        hd.hdGetIntegerv(BUTTONS, self._integer)
        self._sensed.append((reading, self._get(TRANSFORM, 16), self._integer[0]))
        if self._resume_s is None:
            self.trouble = self._calibrate()
        elif now_s > self._resume_s:
            self._resume_s = None
            hd.hdEnable(FORCE_OUTPUT)

        # This thread outlives a stalled loop, and so is the device's watchdog.
        (right, forward, up), sensed_s = self._order
        is_fresh = now_s - sensed_s < STALE_S
        if is_fresh:
            self._delays_s.append(now_s - sensed_s)
        is_sound = is_fresh and not (self.trouble or self._error)
        self._doubles[:3] = [right, up, -forward] if is_sound else [*ZERO]
        hd.hdSetDoublev(FORCE, self._doubles)
        hd.hdEndFrame(self._handle)

        for code in self._errors():
            if code in _PASSING_ERRORS:
                what, rest_s = _PASSING_ERRORS[code]
                self.trouble, self._resume_s = (
                    f"The Phantom {what}, and is resting.",
                    now_s + rest_s,
                )
            else:
                self._error = code
        return 1

    def _calibrate(self) -> str:
        state = self._hd.hdCheckCalibration()
        if state == CALIBRATED:
            return ""
        self._hd.hdGetIntegerv(CALIBRATION_STYLE, self._integer)
        style = self._integer[0] & BY_ITSELF or self._integer[0] & BY_INKWELL
        if state == NEEDS_UPDATE and style:
            self._hd.hdUpdateCalibration(style)
        how = {BY_INKWELL: "Put its stylus in the inkwell", BY_ITSELF: "Move it about"}
        cure = how.get(style, "Run the vendor's calibration program")
        return f"The Phantom gives no force until it is calibrated. {cure}."

    def _get(self, name: int, count: int) -> list[float]:
        self._hd.hdGetDoublev(name, self._doubles)
        return self._doubles[:count]

    def _errors(self) -> list[int]:
        codes: list[int] = []
        while len(codes) < MOST_ERRORS and (code := self._hd.hdGetError().code):
            codes.append(code)
        return codes

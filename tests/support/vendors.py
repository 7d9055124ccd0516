"""Stand-ins for vendors' libraries and services. Each has a hand to place and a force to read.

They take and give our axes (right, forward, up), and turn them into the vendor's for the driver.
"""

import ctypes
import json
import math
import mmap
import threading

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from support import building

_DOUBLE = ctypes.c_double


def rotation_of(turn):
    angle = np.linalg.norm(turn)
    cross = np.cross(np.eye(3), np.array(turn) / (angle or 1))
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


class Desk(ctypes.Structure):
    """As in native/desk.h."""

    _fields_ = (
        ("position_m", _DOUBLE * 3),
        ("rotation", _DOUBLE * 9),
        *((name, _DOUBLE) for name in ("buttons", "is_absent", "needs_calibration", "error")),
        ("force_n", _DOUBLE * 3),
        *((name, _DOUBLE) for name in ("is_open", "is_enabled", "frames")),
        ("wrong", ctypes.c_char * 128),
    )


class _Library:
    def __init__(self, folder, monkeypatch):
        path = folder / "desk"
        path.write_bytes(bytes(Desk()))
        with path.open("r+b") as file:
            self.desk = Desk.from_buffer(mmap.mmap(file.fileno(), 0))
        monkeypatch.setenv("STAND_IN_DESK", str(path))
        monkeypatch.setenv(self.variable, str(building.library(*self.build).parents[1]))
        self.place((0, 0, 0))

    @property
    def force_n(self):
        return tuple(self.axes.T @ self.desk.force_n[:])

    @property
    def wrongs(self):
        return [self.desk.wrong] * bool(self.desk.wrong)

    @property
    def is_off(self):
        return not any(self.force_n)

    def place(self, position_m, turn=(0, 0, 0), buttons=0):
        self.desk.position_m[:], self.desk.buttons = self.axes @ position_m, buttons
        self.desk.rotation[:] = rotation_of(self.axes @ turn).ravel()

    def set_calibrated(self, is_calibrated):
        self.desk.needs_calibration = not is_calibrated

    def unplug(self):
        self.desk.error = 0x302

    def remove(self):
        self.desk.is_absent = 1

    def close(self):
        return


class Touch(_Library):
    seat, variable, build = "phantom", "OH_SDK_BASE", ("openhaptics", "libHD.so", "-lpthread")
    axes = np.array(((1, 0, 0), (0, 0, 1), (0, -1, 0)))

    def set_calibrated(self, is_calibrated):
        self.desk.needs_calibration = 1 if is_calibrated else 2


class Omega(_Library):
    seat, variable, build = "forcedimension", "FDSDK", ("force_dimension", "libdrd.so.3.17")
    axes = np.array(((0, -1, 0), (1, 0, 0), (0, 0, 1)))


class InverseService:
    """One snapshot on connecting, then one state for each message."""

    # Until it is told otherwise, its origin is its own base.
    OFF_CENTRE_M = (0.03, -0.16, 0.2)

    def __init__(self, _folder=None, _monkeypatch=None, force_key="vector"):
        self.force_n, self.wrongs, self.garbles = (0, 0, 0), [], False
        self._force_key, self._is_calibrated, self._is_there = force_key, True, True
        self.place((0, 0, 0))
        self._server = serve(self._serve, "127.0.0.1", 0)
        self.seat = f"inverse3:ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever).start()

    @property
    def is_off(self):
        return not any(self.force_n)

    def place(self, position_m, turn=(0, 0, 0), buttons=0):
        self._pose = (position_m, turn, buttons)

    def set_calibrated(self, is_calibrated):
        self._is_calibrated = is_calibrated

    def unplug(self):
        self._is_there = False

    remove = unplug

    def close(self):
        self._server.shutdown()

    def _state(self, is_centred, **extra):
        position_m, turn, buttons = self._pose
        position_m = np.add(position_m, (0, 0, 0) if is_centred else self.OFF_CENTRE_M).tolist()
        angle = math.hypot(*turn)
        quaternion = [
            *(each / (angle or 1) * math.sin(angle / 2) for each in turn),
            math.cos(angle / 2),
        ]
        arm = {
            "device_id": "04BA",
            "state": {"cursor_position": dict(zip("xyz", position_m, strict=True)), "mode": "idle"},
            "status": {"calibrated": self._is_calibrated, "ready": True},
        }
        grip = {
            "orientation": dict(zip("xyzw", quaternion, strict=True)),
            "buttons": {name: bool(buttons >> bit & 1) for bit, name in enumerate("abc")},
        }
        return json.dumps(
            {
                "session_id": 1,
                "inverse3": [arm | extra] * self._is_there,
                "verse_grip": [],
                "wireless_verse_grip": [{"device_id": "1615", "state": grip, "status": {}}],
            }
        )

    def _serve(self, socket):
        is_named = is_centred = False
        socket.send(self._state(is_centred, config={"type": "inverse3"}))
        try:
            for text in socket:
                self.wrongs += ["a binary frame was sent"] * isinstance(text, bytes)
                message = json.loads(text)
                is_named |= "name" in message.get("session", {}).get("configure", {}).get(
                    "profile", {}
                )
                [arm] = message["inverse3"]
                self.wrongs += ["an unknown device was named"] * (arm["device_id"] != "04BA")
                preset = arm.get("configure", {}).get("preset", {}).get("preset")
                is_centred |= preset == "arm_front_centered"
                force_n = [
                    arm["commands"]["set_cursor_force"][self._force_key][axis] for axis in "xyz"
                ]
                self.force_n = tuple(force_n) if is_named and self._is_there else (0, 0, 0)
                socket.send('{"inverse3": 7}' if self.garbles else self._state(is_centred))
        except ConnectionClosed:
            self.force_n = (0, 0, 0)  # the arm goes idle when its client is lost

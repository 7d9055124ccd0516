"""Serial ports: finding them without opening them, and explaining every refusal."""

import contextlib
import errno
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

import serial
from serial.tools import list_ports

from haptic_arcade.errors import AbsentError, ArcadeError, FaultError

USB_SERIAL_FOLDER = Path("/sys/bus/usb-serial/devices")
# A write waits only when the system's buffer is full, which means that nothing is taking it.
WRITE_WITHIN_S = 0.25


class Port(NamedTuple):
    path: str
    identity: str
    description: str
    usb_id: tuple[int, int]


def usb_ports() -> list[Port]:
    return [
        Port(
            port.device,
            f"usb-{port.serial_number}" if port.serial_number else port.device,
            port.description,
            (port.vid, port.pid or 0),
        )
        for port in sorted(list_ports.comports())
        if port.vid is not None
    ]


def identity_of(path: str) -> str:
    real = os.path.realpath(path)
    same = (port.identity for port in usb_ports() if os.path.realpath(port.path) == real)
    return next(same, path)


def _permission_cure(path: str) -> str:
    if sys.platform == "win32":
        return f"Cannot open {path}. Close the program that has it, such as the Arduino IDE."
    group = "dialout"
    with contextlib.suppress(OSError, KeyError):
        group = Path(path).group()
    return (
        f"You have no permission to use {path}. "
        f"Run `sudo usermod -aG {group} $USER`, then log out and in again."
    )


def port_advice(path: str) -> str:
    """What is wrong with a port, and its cure. This does not open it."""
    if sys.platform != "linux":
        return ""
    if not os.access(path, os.R_OK | os.W_OK):
        return _permission_cure(path)
    timer = USB_SERIAL_FOLDER / Path(path).resolve().name / "latency_timer"
    with contextlib.suppress(OSError, ValueError):
        if (milliseconds := int(timer.read_text())) > 1:
            return (
                f"The USB latency timer of {path} holds readings for up to {milliseconds} ms. "
                f"Run `echo 1 | sudo tee {timer}`."
            )
    return ""


class SerialLine:
    """Neither reading nor writing waits for the device."""

    def __init__(self, path: str, baud: int, *, exclusive: bool = True) -> None:
        self.path = path
        try:
            self._port = serial.Serial(
                path, baud, timeout=0, write_timeout=WRITE_WITHIN_S, exclusive=exclusive or None
            )
        except (OSError, ValueError) as error:
            raise _explained(path, error) from error
        if sys.platform == "linux":
            with contextlib.suppress(ValueError):  # only some adapters have a latency timer
                self._port.set_low_latency_mode(True)
        self.advice = port_advice(path)

    def read(self) -> bytes:
        try:
            return self._port.read(1 << 14)
        except OSError as error:
            raise self._unplugged() from error

    def write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise self._unplugged() from error

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._port.close()

    def _unplugged(self) -> FaultError:
        return FaultError(f"{self.path} was unplugged, or has lost power. Check its cable.")


def _explained(path: str, error: Exception) -> ArcadeError:
    # On Windows, pyserial gives the system's error only as text.
    number = getattr(error, "errno", None)
    if number == errno.EACCES or "PermissionError" in str(error):
        return ArcadeError(_permission_cure(path))
    if number in (errno.EBUSY, errno.EAGAIN):
        return ArcadeError(f"Another program has {path} open. Close it, and try again.")
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return AbsentError(f"There is no port {path}. `haptic-arcade devices` lists those present.")
    return ArcadeError(f"Cannot use {path} as a serial port: {error}.")

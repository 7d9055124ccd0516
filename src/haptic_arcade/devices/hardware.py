"""What every real device has in common: readings that come when they come, and ways to fail."""

import time
from abc import abstractmethod
from collections import deque
from typing import NamedTuple

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Device
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.stiffness import Wall, host_wall
from haptic_arcade.errors import FaultError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO

# A position older than the first is no ground for a force. At the second, the device is lost.
STALE_S, LOST_S = 0.05, 1.5
DELAY_SAMPLES = 400
# A wall has to be stable in nearly every round trip, and not only in the usual one.
DELAY_QUANTILE = 0.9
SETTLING_S = 0.15
# Questions on their way at once. More would only queue, and add to the delay.
MOST_UNANSWERED = 4


class Reading(NamedTuple):
    time_s: float
    """By the device's own clock."""
    position_m: Vec3
    """From the centre of the workspace."""


class Hardware(Device):
    """Poll it at its rate, and push after each poll. Any fault raises FaultError."""

    position_m = ZERO
    turn = ZERO
    """An axis whose length is the angle."""
    buttons = 0
    """A bit for each. The first is the grip."""
    trouble = ""
    """Why it can give no force for now. It clears by itself."""
    advice = ""
    """What its user could do to make it better."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        self.address, self.calibration = address, calibration
        self.name = address.title
        self.reading_count = 0
        self._delays_s: deque[float] = deque(maxlen=DELAY_SAMPLES)
        self._silent_s = 0.0
        self._sensed_s = float("-inf")

    @property
    def is_stale(self) -> bool:
        return self._silent_s > STALE_S

    @property
    def delay_s(self) -> float:
        """From sensing a position to feeling the force that answers it.

        What the device declares is the least, since its own part of the way cannot be timed.
        """
        delays_s = sorted(self._delays_s.copy())  # a vendor's thread may be adding to it
        measured_s = delays_s[int(DELAY_QUANTILE * len(delays_s))] if delays_s else 0.0
        return max(measured_s, self.abilities.delay_s)

    def wall_at(self, delay_s: float) -> Wall:
        return host_wall(self.abilities, delay_s)

    def poll(self, elapsed_s: float) -> list[Reading]:
        """What it has sensed since the last call, oldest first.

        Silence is counted in the caller's own periods, so that a stalled host blames no device.
        """
        readings = []
        for reading in self._take_readings():
            if reading.time_s > self._sensed_s:
                self._sensed_s, self.position_m = reading
                readings.append(reading)
        self.reading_count += len(readings)
        self._silent_s = 0.0 if readings else self._silent_s + elapsed_s
        if self._silent_s > LOST_S:
            raise self._fault(self._silence())
        return readings

    def idle(self, seconds: float, force_n: Vec3 = ZERO) -> None:
        """Keep it company outside a match."""
        period_s = 1 / self.abilities.rate_hz
        for _ in range(round(seconds / period_s)):
            self.poll(period_s)
            self.push(force_n)
            self.wait(period_s)

    def rest(self, elapsed_s: float) -> None:
        """One turn of keeping up with it, with every output off."""
        self.poll(elapsed_s)
        self.stop()

    def check(self) -> None:
        """Raise ArcadeError if it is not safe to drive."""
        return

    def settle(self) -> None:
        """Learn where it is and how long it takes to answer."""
        while not self.reading_count:
            self.idle(0.01)
        self._delays_s.clear()
        self.idle(SETTLING_S)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        return

    @abstractmethod
    def push(self, force_n: Vec3) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Zero its outputs and let go of it. This must never raise."""

    @abstractmethod
    def _take_readings(self) -> list[Reading]: ...

    def _note_answered(self, readings: list[Reading]) -> None:
        """Where a reading bears the time of its question, and a force is about to answer it."""
        if readings:
            self._delays_s.append(time.perf_counter() - readings[-1].time_s)

    def _silence(self) -> str:
        return "stopped answering. Check its cable and power"

    def _fault(self, what: str) -> FaultError:
        return FaultError(f"{self.address} {what}.")


class Questions:
    """For a device that answers each command with a position: when each was asked."""

    def __init__(self) -> None:
        self._asked_s: deque[float] = deque()

    def ask(self) -> bool:
        """Say whether there is room for another. One that waits too long is given up."""
        now_s = time.perf_counter()
        if len(self._asked_s) >= MOST_UNANSWERED:
            if now_s - self._asked_s[0] < STALE_S:
                return False
            self._asked_s.clear()
        self._asked_s.append(now_s)
        return True

    def note_stop(self) -> None:
        """A zero force goes out whether there is room or not."""
        self._asked_s.append(time.perf_counter())

    def answer(self) -> float:
        """The time of its question. A position and a force take equally long on their ways."""
        now_s = time.perf_counter()
        asked_s = self._asked_s.popleft() if self._asked_s else now_s
        if now_s - asked_s > STALE_S:  # answers may have been lost, so count afresh
            self._asked_s.clear()
        return asked_s

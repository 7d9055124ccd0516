"""The real driver and an emulated rig, taking turns in simulated time, with any delay between."""

from collections import deque

from haptic_arcade.devices.board.board import Board
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.physics import STEP_HZ

PORT = "lockstep"


class Cable:
    """In place of a serial port. Half of the delay is on each way."""

    path, advice = PORT, ""

    def __init__(self, rig, delay_s=0.002):
        self.rig = rig
        self.spoil_written = self.spoil_read = bytes
        self.batch_s = 0.0
        """Readings are held, and come together this often, as an FTDI chip's do."""
        steps = round(delay_s * STEP_HZ / 2)
        self._down, self._up = deque([b""] * steps), deque([b""] * steps)
        self._written = self._held = self._arrived = b""

    def read(self):
        data, self._arrived = self._arrived, b""
        return self.spoil_read(data)

    def write(self, data):
        self._written += self.spoil_written(data)

    def wait(self, seconds):
        for _ in range(round(seconds * STEP_HZ)):
            self._down.append(self._written)
            self._written = b""
            self._up.append(self.rig.step(self._down.popleft()))
            self._held += self._up.popleft()
            if self.rig.steps % (round(self.batch_s * STEP_HZ) or 1) == 0:
                self._arrived, self._held = self._arrived + self._held, b""

    def close(self):
        return


def racked(cable):
    rack = Rack()
    rack.boards[PORT] = Board(cable)
    return rack


def opened(cable, kind, unit=1, rack=None):
    address = Address(kind, PORT, unit)
    device = (rack or racked(cable)).open_with(address, cable.rig.calibration(address))
    device.trouble = ""  # the check of polarity has tests of its own
    return device

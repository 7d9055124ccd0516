"""Serial devices in real time, at the far end of a pseudo-terminal."""

import contextlib
import math
import os
import select
import threading
import time
import tty

from haptic_arcade.devices.calibration import save_calibration
from haptic_arcade.devices.kinds import Address
from haptic_arcade.physics import STEP_S

# After a longer wait for the processor, time is dropped, or a board would think its host silent.
LONGEST_CATCH_UP_S = 0.005


class Served:
    """A thread keeps `device.step(received)` in time with the clock."""

    def __init__(self, device):
        self.device = device
        self.received = bytearray()
        self.spoil_written = self.spoil_read = bytes
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.port = os.ttyname(self._theirs)
        self._orders, self._is_open = [], True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def set_up(self, kind, unit=1):
        """As `devices setup` would. Give its seat."""
        address = Address(kind, self.port, unit)
        save_calibration(self.device.calibration(address))
        return str(address)

    def do(self, order):
        """Between two steps."""
        self._orders.append(order)

    def unplug(self):
        self.do(self._hang_up)

    def close(self):
        self._is_open = False
        self._thread.join()
        self._hang_up()

    def _hang_up(self):
        if self._ours is not None:
            os.close(self._ours)
            os.close(self._theirs)
            self._ours = None

    def _serve(self):
        due_s = time.monotonic()
        while self._is_open:
            while self._orders:
                self._orders.pop(0)()
            ends, now_s = [self._ours] * (self._ours is not None), time.monotonic()
            due_s = max(due_s + STEP_S, now_s - LONGEST_CATCH_UP_S)
            time.sleep(max(due_s - now_s, 0))
            received = os.read(self._ours, 4096) if select.select(ends, [], [], 0)[0] else b""
            self.received += received
            sent = self.device.step(self.spoil_written(received))
            if sent and ends:
                with contextlib.suppress(BlockingIOError):  # as a full USB buffer drops them
                    os.write(self._ours, self.spoil_read(sent))


class SliderBoard:
    """For the example driver. A hand holds it, trembling, and it reports every millisecond."""

    def __init__(self):
        self.position_mm, self.steps, self.line = 40, 0, b"%.2f\n"

    def step(self, _received):
        self.steps += 1
        tremor_mm = 0.3 * math.sin(self.steps / 200)
        return self.line % (self.position_mm + tremor_mm) if self.steps % 4 == 0 else b""

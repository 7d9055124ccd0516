"""A driver for a motorised slider on a serial port.

    haptic-arcade play air-hockey --p1 driver:examples/slider_driver.py:/dev/ttyACM0

Its board sends its position in millimetres, one line at a time, and takes lines of force in
millinewtons. The board must drop the force by itself when lines stop coming.
"""

import serial

from haptic_arcade import Abilities, Driver


class Slider(Driver):
    abilities = Abilities(
        sensed_axes=1,
        driven_axes=1,
        rate_hz=1000,
        workspace_m=0.05,
        peak_force_n=2.0,
        mass_kg=0.04,
        own_damping_n_s_m=0.2,
        sensor_step_m=0.0001,
        delay_s=0.003,
    )

    def open(self, place):
        self.port = serial.Serial(place, 500_000, timeout=0, write_timeout=0)
        self.unread = None  # the first line may have lost its start

    def read(self):
        received = self.port.read(4096)
        if self.unread is None:
            self.unread = received.rpartition(b"\n")[2] if b"\n" in received else None
            return None
        *lines, self.unread = (self.unread + received).split(b"\n")
        return (float(lines[-1]) / 1000,) if lines else None

    def write(self, force_n):
        self.port.write(b"%d\n" % round(1000 * force_n[0]))

    def close(self):
        self.port.close()

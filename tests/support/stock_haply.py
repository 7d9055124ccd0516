"""A 2DIY on its stock firmware. It notes every wrong use, and keeps its last torque for ever."""

import math
import struct

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.devices.virtual_kinds import Mechanism
from haptic_arcade.physics import STEP_S

INNER_M, OUTER_M, PEAK_N_M = 0.07, 0.09, 0.123
# For each model: the first pivot's x, the ports' directions, parked angles, and counts per turn.
BUILDS = {
    "v2": (0.0, (0, 1), (-61, 241), (10752, 10752)),
    "v3": (0.038, (1, 1), (12, 168), (4880, 4880)),
    "early-v3": (0.038, (1, 1), (82.77, 97.23), (5219.3, 5299.7)),
}
KNOB = Mechanism(
    name="2DIY",
    abilities=Abilities(sensed_axes=2, rate_hz=4000, peak_force_n=50, sensor_step_m=1e-9),
    mass_kg=0.05,
    damping_n_s_m=0.4,
    friction_n=0.03,
    travel_m=math.inf,
)


class StockHaply:
    """Its handle's axes are its user's, who sits beyond the knob, from the middle of its reach."""

    def __init__(self, model="v3"):
        self.model = model
        self._pivot_m, self._directions, self._parked_deg, self._counts = BUILDS[model]
        self.handle = VirtualHandle(KNOB)
        self.torques, self.motor_ways = (0.0, 0.0), [1, 1]
        self.wrongs, self.watchers, self.step_frames = [], [], 0
        self.steps = 0
        self._offsets_deg = self._id = None
        angle_rad = math.radians(self._parked_deg[0])
        across_m = self._pivot_m / 2 + INNER_M * math.cos(angle_rad)
        y = INNER_M * math.sin(angle_rad) + math.sqrt(OUTER_M**2 - across_m**2)
        self.handle._state.position.y = self.handle._state.arm.y = 0.105 - y
        self._unread = b""

    @property
    def time_s(self):
        return self.steps * STEP_S

    @property
    def is_off(self):
        return self.torques == (0, 0)

    def calibration(self, address):
        return Calibration(kind="haply", identity=address.place, model=self.model)

    def step(self, received):
        self._unread += received
        sent = b""
        while self._unread:
            sent += self._obey()
        right, forward, _ = self.handle.true_position
        here, nudge_m = self._angles_rad(right, forward), 1e-6
        force_n = [
            sum(
                way * torque * (after - before) / nudge_m
                for way, torque, after, before in zip(
                    self.motor_ways, self.torques, there, here, strict=True
                )
            )
            for there in (
                self._angles_rad(right + nudge_m, forward),
                self._angles_rad(right, forward + nudge_m),
            )
        ]
        self.handle.push((*force_n, 0.0))
        self.steps += 1
        self.handle.read(self.time_s)
        for watch in self.watchers:
            watch()
        return sent

    def _angles_rad(self, right, forward):
        x, y = self._pivot_m / 2 - right, 0.105 - forward
        angles = []
        for pivot_m, side in ((self._pivot_m, -1), (0.0, 1)):
            reach_m = math.hypot(x - pivot_m, y)
            cosine = (INNER_M**2 + reach_m**2 - OUTER_M**2) / (2 * INNER_M * reach_m)
            angles.append(math.atan2(y, x - pivot_m) + side * math.acos(min(max(cosine, -1), 1)))
        return angles

    def _take(self, layout):
        size = struct.calcsize(layout)
        frame, self._unread = self._unread[:size], self._unread[size:]
        if len(frame) < size:
            self.wrongs.append("a frame came in pieces")
        return struct.unpack(layout, frame.ljust(size, b"\0"))

    def _obey(self):
        angles_deg = [
            math.degrees(each) for each in self._angles_rad(*self.handle.true_position[:2])
        ]
        match self._take("BB"):
            case (0, _):
                self._id = None
                self.wrongs += ["it was reset with a torque on"] * (not self.is_off)
            case (1, device_id):
                *wiring, first, first_counts, second, second_counts = self._take("<8B4f")
                ports = [3, *self._directions]
                if (
                    wiring != [*ports, *ports, 0, 0]
                    or abs(first_counts - self._counts[0]) + abs(second_counts - self._counts[1])
                    > 0.01
                ):
                    self.wrongs.append("it was set up as another model")
                self._id, self._offsets_deg = (
                    device_id,
                    (first - angles_deg[0], second - angles_deg[1]),
                )
            case (2, self._id):
                torques = self._take("<2f")
                if not all(abs(each) <= PEAK_N_M * 1.000001 for each in torques):
                    self.wrongs.append(f"it was given torques of {torques}")
                self.torques, self.step_frames = torques, self.step_frames + 1
                sensed = zip(angles_deg, self._offsets_deg, self._counts, strict=True)
                return struct.pack(
                    "<B2f",
                    self._id,
                    *(round((a + b) * counts / 720) * 720 / counts for a, b, counts in sensed),
                )
            case other:
                self.wrongs.append(f"it was sent {other} out of turn")
        return b""

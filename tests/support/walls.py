"""A hand that presses on a wall, through the engine and any device, and what it met."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import structs

from haptic_arcade import Material, World
from haptic_arcade.devices.stiffness import host_wall
from haptic_arcade.devices.virtual import GRIP_N_M
from haptic_arcade.devices.virtual_kinds import HAPKIT
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import STEP_HZ, STEP_S
from haptic_arcade.physics.checks import within
from haptic_arcade.servo.compiled.guard import RAMP_S
from haptic_arcade.servo.hookup import Hookup
from haptic_arcade.servo.mapping import OVERTRAVEL, Mapping
from support import lockstep, rigs

GRIPS = {"light": 0.2, "firm": 3.0}
WALL_M = 0.004
# How fast the hand comes at the wall, in m/s, and how hard it then leans, in N.
PRESSES = ((0.03, 0.3), (0.1, 1.0), (0.3, 2.0))
SETTLE_S, HOLD_S = 0.35, 0.15
# At 250 Hz, that speed is an amplitude of under 1 µm.
BUZZ_M_S, GAIN_J = 0.001, 1e-6


class Stage:
    """A world at the hand's own scale, with a wall to the right of a held disc."""

    def __init__(self, abilities, wall_m=WALL_M, normal=(-1, 0)):
        self.world = World()
        place = [-(wall_m + 0.01) * part for part in normal]
        self.wall = self.world.add_plane(place, normal=normal, material=Material(ring_n_s_m=0))
        self.body = self.world.add_disc((0, 0), radius_m=0.01, mass_kg=0.17)
        self.hand = self.world.add_hand(self.body)
        half_m = abilities.workspace_m / OVERTRAVEL
        reach = Reach((0, 0, 0), ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)), (half_m, half_m), (0, 0, 0))
        self.mapping = Mapping(self.hand, reach, abilities, abilities.rate_hz)


class OnBoard:
    """The engine, the real driver and the emulated firmware."""

    def __init__(self, rig=None, kind="hapkit", delay_s=0.002, batch_s=0.0, wall=None, **stage):
        self.rig = rig or rigs.Hapkits()
        self.handle, self.cable = self.rig.handle, lockstep.Cable(self.rig, delay_s)
        self.cable.batch_s = batch_s
        self.device = lockstep.opened(self.cable, kind)
        self.device.wall = wall or self.device.wall
        self.stage = Stage(self.device.abilities, **stage)
        self.hookup = Hookup(self.device, self.stage.mapping, self.stage.hand)

    def run(self, seconds):
        """Rows of true position and true force, along the first axis, for each step."""
        rows, handle, world = [], self.handle, self.stage.world
        self.rig.watchers.append(lambda: rows.append((handle.true_position[0], handle.command[0])))
        try:
            for tick in range(round(seconds * 1000)):
                time_s = world.time_s + 0.001
                self.hookup.sense(time_s)
                world.step(4)
                self.hookup.drive(time_s)
                if tick % 8 == 0:
                    self.hookup.watch(time_s)
                self.cable.wait(0.001)
        finally:
            self.rig.watchers.pop()
        return np.array(rows)


class OnHost:
    """A force law at a fixed rate, straight on the simulated handle, after a delay."""

    def __init__(self, law, delay_s, rate_hz=1000, mechanism=HAPKIT):
        self.handle = rigs.VirtualHandle(rigs.undelayed(mechanism, delay_s))
        self._law, self._every, self._steps = law, STEP_HZ // rate_hz, 0
        self._force_n = 0.0

    def run(self, seconds):
        rows, handle = [], self.handle
        state, peak_n = handle._state, handle.abilities.peak_force_n
        for _ in range(round(seconds * STEP_HZ)):
            if self._steps % self._every == 0:
                time_s = self._steps * STEP_S
                before_n, self._force_n = (
                    self._force_n,
                    self._law(time_s + STEP_S, handle.read(time_s)[0]),
                )
                # A step's impulse stands for the time either side of it, as on the emulated board.
                handle.push(
                    ((within(before_n, peak_n) + within(self._force_n, peak_n)) / 2, 0.0, 0.0)
                )
            else:
                handle.push((self._force_n, 0.0, 0.0))
            self._steps += 1
            handle.read(self._steps * STEP_S)
            force_n = state.in_transit[(self._steps - 1) % len(state.in_transit)].x
            rows.append((handle.true_position[0], within(force_n, peak_n)))
        return np.array(rows)


def safe_wall(delay_s, rate_hz=1000):
    """As if the simulated Hapkit were a device without our firmware, and declared no limits."""
    free = {"rate_hz": rate_hz, "stiffness_n_m": math.inf}
    return host_wall(structs.replace(HAPKIT.abilities, **free), delay_s)


def through_engine(wall, delay_s, rate_hz=1000, mechanism=HAPKIT):
    """As the engine renders it for such a device."""
    stage = Stage(structs.replace(mechanism.abilities, rate_hz=rate_hz, delay_s=delay_s))
    stage.mapping.fit(wall)

    def law(time_s, position_m):
        stage.mapping.sense(time_s, position_m, 0.0, 0.0)
        stage.world.step(STEP_HZ // rate_hz)
        return stage.mapping.drive(time_s)[0]

    return OnHost(law, delay_s, rate_hz, mechanism)


class Verdict(NamedTuple):
    buzz_m_s: float
    """The handle's RMS speed, while the hand leans still."""
    gain_j: float
    """The most that a contact gave back beyond what it took, after the handle's own losses."""
    stiffness_n_m: float
    """Force over depth, as it really was in the hardest press."""

    @property
    def is_quiet(self):
        return self.buzz_m_s < BUZZ_M_S and self.gain_j < GAIN_J


def _largest_gain_j(rows, mechanism):
    position_m, force_n = rows.T
    moved_m = np.diff(position_m)
    # A step's force is an impulse between two moves, and works on their mean.
    mean_m = (moved_m[:-1] + moved_m[1:]) / 2
    lost_j = mechanism.damping_n_s_m * mean_m**2 * STEP_HZ + mechanism.friction_n * np.abs(mean_m)
    work_j = np.cumsum(force_n[2:] * mean_m - lost_j)
    touching = (force_n[2:] != 0) | (position_m[2:] > WALL_M)
    edges = np.flatnonzero(np.diff(touching))
    gains_j = work_j[edges[1::2]] - work_j[edges[:-1:2]][: len(edges) // 2]
    return float(gains_j.max(initial=-1.0))


def press(loop, grip, mechanism=HAPKIT, *, gives_up=True):
    """Strike the wall, lean on it and leave it, three times, each harder than the last."""
    handle, buzz_m_s, gain_j, stiffness_n_m = loop.handle, 0.0, -1.0, 0.0
    handle.grip(grip)
    loop.run(RAMP_S)
    for speed_m_s, lean_n in PRESSES:
        far_m = WALL_M + lean_n / (grip * GRIP_N_M)
        handle.lead((far_m, 0, 0), far_m / speed_m_s)
        strike, hold = loop.run(far_m / speed_m_s + SETTLE_S), loop.run(HOLD_S)
        handle.lead((0, 0, 0), far_m / speed_m_s)
        rows = np.concatenate((strike, hold, loop.run(far_m / speed_m_s + 0.1)))
        buzz_m_s, gain_j = (
            max(buzz_m_s, STEP_HZ * np.sqrt(np.mean(np.diff(hold[:, 0]) ** 2))),
            max(gain_j, _largest_gain_j(rows, mechanism)),
        )
        stiffness_n_m = -hold[:, 1].mean() / max(hold[:, 0].mean() - WALL_M, 1e-9)
        if gives_up and not Verdict(buzz_m_s, gain_j, 0).is_quiet:
            break
    return Verdict(float(buzz_m_s), gain_j, float(stiffness_n_m))

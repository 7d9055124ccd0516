"""Joins a real device to its mapping: fits walls to its delay, and withholds force when it must."""

import math
from collections.abc import Iterator

from haptic_arcade.devices.board.handles import BoardHandle
from haptic_arcade.devices.hardware import STALE_S, Hardware
from haptic_arcade.physics import Hand
from haptic_arcade.physics.kernel.vectors import ZERO
from haptic_arcade.servo.chatter import Chatter
from haptic_arcade.servo.mapping import Mapping
from haptic_arcade.servo.messages import Gauge

# Walls are fitted anew when the delay has changed by this factor.
REFIT_RATIO, REFIT_EVERY_S = 1.15, 0.25
# No player leans this long on all the force that there is. A handle does, when its motor has
# pulled it into a wall, or its home is wrong.
PINNED_S, PINNED_M = 2.0, 0.003
# One that is there as a match starts is parked, or nobody holds it yet.
STARTING_S = 0.1
# A held handle trembles. One that a force pushes on, and that stays this still, is on its stop.
LET_GO_S, LET_GO_M, FELT_N = 2.0, 0.0002, 0.15
TAKEN_UP_M = 0.002
ADVICE_S = 10.0


class Hookup:
    def __init__(self, device: Hardware, mapping: Mapping, hand: Hand) -> None:
        self.device, self._mapping = device, mapping
        self._period_s = 1 / device.abilities.rate_hz
        self._local = None
        if isinstance(device, BoardHandle):
            from haptic_arcade.servo.local_rendering import LocalRendering  # noqa: PLC0415 - it compiles

            self._local = LocalRendering(device, mapping, hand)
        self._delay_s, self._stiffness_n_m = math.inf, 0.0
        self._polled_s, self._fitted_s = -math.inf, 0.0
        self._is_due = self._has_stalled = False
        self._buttons = 0
        self._chatter = Chatter(device.abilities.sensor_step_m)
        self._withheld = self._advice = ""
        self._advised = ("", 0.0)
        self._free_s = self._stirred_s = 0.0
        self._stirred_at = device.position_m
        self._counted = (0.0, device.reading_count)
        if device.abilities.driven_axes:
            self._fit()

    @property
    def notice(self) -> str:
        if not self._mapping.is_wanted:
            return ""
        return self.device.trouble or self._withheld or self._advice

    def sense(self, time_s: float) -> None:
        """The match may tick faster than this device does."""
        self._is_due = time_s - self._polled_s > 0.99 * self._period_s
        if self._is_due:
            self._has_stalled, self._polled_s = time_s - self._polled_s > STALE_S, time_s
            for sensed_s, position_m in self.device.poll(self._period_s):
                self._mapping.sense(sensed_s, *position_m)
                self._chatter.note(position_m)

    def drive(self, time_s: float) -> None:
        if not self._is_due:
            return
        device, mapping = self.device, self._mapping
        if self._has_stalled or device.is_stale or device.trouble or self._withheld:
            mapping.withhold()
            mapping.drive(time_s)
            device.push(ZERO)
        elif self._local is not None:
            self._local.drive(time_s)
        else:
            force_n = mapping.drive(time_s)
            device.push(force_n if device.abilities.driven_axes else ZERO)

    def _fit(self) -> None:
        delay_s = self.device.delay_s
        if 1 / REFIT_RATIO < delay_s / self._delay_s < REFIT_RATIO:
            return
        wall = self.device.wall_at(delay_s)
        self._delay_s, self._stiffness_n_m = delay_s, wall.stiffness_n_m
        self._mapping.set_delay(delay_s, self.device.abilities.rate_hz)
        if self._local is not None:
            self._local.fit(delay_s)
        else:
            self._mapping.fit(wall)

    def watch(self, time_s: float) -> None:
        """The slow work. It takes the force off a handle that nobody is holding against it."""
        device, mapping = self.device, self._mapping
        if device.advice != self._advised[0]:
            self._advised = (device.advice, time_s)
        self._advice = device.advice if time_s - self._advised[1] < ADVICE_S else ""
        if not device.abilities.driven_axes:
            return
        if time_s - self._fitted_s > REFIT_EVERY_S:
            self._fitted_s = time_s
            self._fit()
        sunk_m = mapping.sunk_m
        self._chatter.review(time_s, is_touching=sunk_m > 0)
        mapping.set_calm(self._chatter.calm)
        pinned_m = device.abilities.peak_force_n / self._stiffness_n_m + PINNED_M
        pinned_m = 0.0 if self._withheld else min(pinned_m, device.abilities.workspace_m / 4)
        if sunk_m <= pinned_m or not mapping.is_wanted:
            self._free_s = time_s
        elif time_s < STARTING_S:
            self._free_s = -math.inf
        moved_m = math.dist(device.position_m, self._stirred_at)
        if moved_m > (TAKEN_UP_M if self._withheld else LET_GO_M) or mapping.pushed_n < FELT_N:
            self._stirred_s, self._stirred_at = time_s, device.position_m
        if self._free_s == -math.inf:
            self._withheld = f"Bring the {device.name} to the middle, and its force will start."
        elif time_s - self._free_s > PINNED_S:
            self._withheld = (
                f"{device.name} is deep in a wall, so its force is off until you bring it back. "
                f"If it pulled you there, run `haptic-arcade devices setup {device.address}`."
            )
        elif time_s - self._stirred_s > LET_GO_S:
            self._withheld = (
                f"{device.name} has been let go, so its force is off until you move it."
            )
        else:
            self._withheld = ""

    def take_presses(self) -> Iterator[tuple[int, bool]]:
        buttons = self.device.buttons
        changed, self._buttons = buttons ^ self._buttons, buttons
        for bit in range(changed.bit_length()):
            if changed >> bit & 1:
                yield bit, bool(buttons >> bit & 1)

    def gauge(self, player: int, time_s: float) -> Gauge:
        device, (since_s, count) = self.device, self._counted
        self._counted = (time_s, device.reading_count)
        rate_hz = (device.reading_count - count) / (time_s - since_s or math.inf)
        return Gauge(
            player, rate_hz, device.delay_s, self._stiffness_n_m * self._chatter.calm, self.notice
        )

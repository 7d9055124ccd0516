"""Plots what each player felt in a recording."""

from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained, replacing
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import FRAME_HZ, SAMPLE_WIDTH

FORMATS = (".png", ".svg", ".pdf")
COLUMNS = 3000
_FRAMES_AT_ONCE = 1000
_FORCES = (("sideways", "#0072b2"), ("forward", "#e69f00"), ("up", "#009e73"))


class _Envelope:
    """The least and the most in each column, so that a long match loses no spike."""

    def __init__(self, channels: int, duration_s: float, rate_hz: float) -> None:
        count = int(min(COLUMNS, duration_s * rate_hz / 2)) + 1
        self._per_s = count / (duration_s + 1e-3)
        self.times_s = (np.arange(count) + 0.5) / self._per_s
        self.low = np.full((count, channels), np.nan)
        self.high = self.low.copy()

    def add(self, times_s: NDArray[np.float64], values: NDArray[np.float64]) -> None:
        columns = np.clip(times_s * self._per_s, 0, len(self.low) - 1).astype(int)
        np.fmin.at(self.low, columns, values)
        np.fmax.at(self.high, columns, values)


def _envelopes(recording: Recording) -> list[tuple[_Envelope, _Envelope]]:
    duration_s = recording.duration_s
    seats = [
        (_Envelope(3, duration_s, 1000), _Envelope(2, duration_s, FRAME_HZ))
        for _ in recording.header.seats
    ]
    frames = recording.frames()
    while batch := list(islice(frames, _FRAMES_AT_ONCE)):
        times_s = np.array([frame.time_s for frame in batch])
        for player, (forces, motors) in enumerate(seats):
            samples: list[float] = []
            for frame in batch:
                samples += frame.seats[player].samples
            rows = np.array(samples).reshape(-1, SAMPLE_WIDTH)
            forces.add(rows[:, 0], rows[:, 4:])
            motors.add(times_s, np.array([frame.seats[player].motors for frame in batch]))
    return seats


def plot_forces(recording: Recording, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise ArcadeError(f"A plot's name must end in {', '.join(FORMATS)}, and {path} does not.")
    with explained("write", path):
        is_the_recording = path.exists() and path.samefile(recording.path)
    if is_the_recording:
        raise ArcadeError(f"{path} is the recording itself. Give the plot another name.")
    header = recording.header
    players = [n for n, seat in enumerate(header.seats) if seat.source != "peer"] or [0]
    figure = Figure(figsize=(12, 0.8 + 3.2 * len(players)), layout="constrained")
    rows = figure.subplots(2 * len(players), sharex=True, height_ratios=[2, 1] * len(players))
    scores = " – ".join(map(str, recording.last_frame.scores))
    figure.suptitle(
        f"{header.title}: {scores} after {recording.duration_s:.1f} s", parse_math=False
    )
    envelopes = _envelopes(recording)
    for player, force_axes, motor_axes in zip(players, rows[::2], rows[1::2], strict=True):
        (forces, motors), seat = envelopes[player], header.seats[player]
        force_axes.set_title(f"Player {player + 1}: {seat.name}", loc="left", parse_math=False)
        for axis, (name, color) in enumerate(_FORCES):
            low, high = forces.low[:, axis], forces.high[:, axis]
            if axis == 0 or np.nansum(np.abs(low) + np.abs(high)):
                force_axes.fill_between(
                    forces.times_s, low, high, color=color, label=name, lw=0.8, zorder=3 - axis
                )
        force_axes.set(ylabel="Force (N)", ylim=(-1.1 * seat.peak_force_n, 1.1 * seat.peak_force_n))
        force_axes.legend(
            loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, borderpad=0
        )
        for motor, (sign, color) in enumerate(((1, "#7b4fc9"), (-1, "#cc5599"))):
            motor_axes.fill_between(
                motors.times_s, sign * motors.high[:, motor], color=color, lw=0.6
            )
        motor_axes.set(ylabel="Motors", ylim=(-1.1, 1.1))
        motor_axes.set_yticks((1, 0, -1), ("left 1", "0", "right 1"))
    for axes in rows:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    rows[-1].set(xlabel="Time (s)", xlim=(0, max(recording.duration_s, 0.01)))
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)

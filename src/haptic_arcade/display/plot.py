"""Plots what each player felt in a recording."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from haptic_arcade.files import check_output
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import SAMPLE_WIDTH, Frame
from haptic_arcade.tracks.plot import COLUMNS, SUFFIXES, draw_motors, save_plot

_FRAMES_AT_ONCE = 1000
# Half the rate of the samples, so that no column is empty.
_COLUMNS_PER_S = 500
_FORCES = (("sideways", "#0072b2"), ("forward", "#e69f00"), ("up", "#009e73"))


class _Envelope:
    """The least and the most in each column, so that a long match loses no spike."""

    def __init__(self, duration_s: float) -> None:
        count = int(min(COLUMNS, duration_s * _COLUMNS_PER_S)) + 1
        self._per_s = count / (duration_s + 1e-3)
        self.times_s = (np.arange(count) + 0.5) / self._per_s
        self.low = np.full((count, len(_FORCES)), np.nan)
        self.high = self.low.copy()

    def add(self, times_s: NDArray[np.float64], values: NDArray[np.float64]) -> None:
        columns = np.clip(times_s * self._per_s, 0, len(self.low) - 1).astype(int)
        np.fmin.at(self.low, columns, values)
        np.fmax.at(self.high, columns, values)


def _noting(frames: Iterator[Frame], seats: list[_Envelope]) -> Iterator[Frame]:
    """Passes the frames on, since decoding them is most of the work and is done only once."""
    while batch := list(islice(frames, _FRAMES_AT_ONCE)):
        for player, forces in enumerate(seats):
            samples: list[float] = []
            for frame in batch:
                samples += frame.seats[player].samples
            rows = np.array(samples).reshape(-1, SAMPLE_WIDTH)
            forces.add(rows[:, 0], rows[:, 4:])
        yield from batch


def plot_forces(recording: Recording, path: Path) -> None:
    check_output(path, "A plot", SUFFIXES, recording.path)
    header = recording.header
    players = [n for n, seat in enumerate(header.seats) if seat.source != "peer"] or [0]
    figure = Figure(figsize=(12, 0.8 + 3.2 * len(players)), layout="constrained")
    rows = figure.subplots(2 * len(players), sharex=True, height_ratios=[2, 1] * len(players))
    scores = " – ".join(map(str, recording.last_frame.scores))
    figure.suptitle(
        f"{header.title}: {scores} after {recording.duration_s:.1f} s", parse_math=False
    )
    envelopes = [_Envelope(recording.duration_s) for _ in header.seats]
    track = recording.track(_noting(recording.frames(), envelopes))
    for player, force_axes, motor_axes in zip(players, rows[::2], rows[1::2], strict=True):
        forces, seat = envelopes[player], header.seats[player]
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
        draw_motors(motor_axes, track, player)
        motor_axes.set_ylabel("Motors")
    save_plot(figure, recording.duration_s, path)

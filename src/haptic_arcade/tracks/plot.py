"""Plots motor levels."""

import os
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from haptic_arcade.files import check_output, replacing
from haptic_arcade.tracks.track import FULL, Steps, Track, Whole

SUFFIXES = (".png", ".svg", ".pdf")
COLUMNS = 3000
_MOTORS = ((1, "#7b4fc9"), (-1, "#cc5599"))


def _peaks(steps: Steps, edges_ms: Whole) -> Whole:
    """The most in each column, so that a long track loses no pulse."""
    peaks = steps.at(edges_ms)
    np.maximum.at(peaks, edges_ms.searchsorted(steps.times_ms, "right") - 1, steps.levels)
    return peaks


def draw_motors(axes: Axes, track: Track, controller: int) -> None:
    """The left motor upward and the right one downward."""
    edges_ms = track.moments_ms()
    if len(edges_ms) > COLUMNS:
        edges_ms = np.linspace(0, edges_ms[-1], COLUMNS).round().astype(np.int32)
    for steps, (sign, color) in zip(track.motors(controller), _MOTORS, strict=True):
        levels = sign * _peaks(steps, edges_ms) / FULL
        axes.fill_between(edges_ms / 1000, levels, step="post", color=color, lw=0.6)
    axes.set_ylim(-1.1, 1.1)
    axes.set_yticks((1, 0, -1), ("left 1", "0", "right 1"))


def save_plot(figure: Figure, duration_s: float, path: Path) -> None:
    """For rows of axes that share their time."""
    for axes in figure.axes:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[-1].set(xlabel="Time (s)", xlim=(0, max(duration_s, 0.01)))
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)


def plot_track(track: Track, path: str | os.PathLike[str]) -> None:
    """To a .png, .svg or .pdf file."""
    check_output(path := Path(path), "A plot", SUFFIXES, track.path)
    controllers = track.controllers or [0]
    figure = Figure(figsize=(12, 1.0 + 2.4 * len(controllers)), layout="constrained")
    figure.suptitle(track.path.name if track.path else "Haptic track", parse_math=False)
    rows = figure.subplots(len(controllers), sharex=True, squeeze=False)[:, 0]
    for controller, axes in zip(controllers, rows, strict=True):
        draw_motors(axes, track, controller)
        axes.set_ylabel(f"Controller {controller}")
    if track.design and (times_s := [each.time_s for each in track.design.transients][:COLUMNS]):
        rows[0].plot(times_s, [0] * len(times_s), "d", color="#1b1b2f", ms=5, label="transient")
        rows[0].legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderpad=0)
    save_plot(figure, 1.01 * track.duration_s, path)

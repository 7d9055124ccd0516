"""The error in tilt through 10 minutes of shaking, fused and by plain integration.

Run as `python -m benchmarks.drift FILE.png` to plot one run.
"""

import sys

import numpy as np
from matplotlib.figure import Figure

from benchmarks import Target
from support.shaking import shaken

SEEDS = range(100, 105)
# A pad's readings are fused at the first rate, and a tilt board's at the second.
RATES_HZ = (125, 1000)


def run(_folder, _games):
    figures, targets = {}, []
    for rate_hz in RATES_HZ:
        runs = [shaken(rate_hz, seed) for seed in SEEDS]
        worst = {
            "fused_at_end_deg": max(abs(run.fused_deg[-1]) for run in runs),
            "fused_at_any_time_deg": max(np.abs(run.fused_deg).max() for run in runs),
            "integrated_at_end_deg": max(abs(run.integrated_deg[-1]) for run in runs),
        }
        figures[f"{rate_hz} Hz"] = {name: round(float(value), 2) for name, value in worst.items()}
        targets.append(Target(f"{rate_hz} Hz, degrees", worst["fused_at_end_deg"], "at most", 1))
    return figures, targets


def plot(path):
    run = shaken(RATES_HZ[0], SEEDS[0])
    figure = Figure(figsize=(8, 4), layout="constrained")
    whole, close = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    minutes = run.times_s / 60
    whole.plot(minutes, run.integrated_deg, "#d55e00", lw=0.6, label="Plain integration")
    for axes in (whole, close):
        axes.plot(minutes, run.fused_deg, "#0072b2", lw=0.6, label="Fused")
        axes.set(ylabel="Error (°)", xlim=(0, minutes[-1]))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    whole.legend(frameon=False)
    close.set(xlabel="Minutes of shaking", ylim=(-1, 1))
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    plot(sys.argv[1])

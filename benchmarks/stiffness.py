"""The stiffest wall that neither buzzes nor gains energy, by each method, on one simulated Hapkit.

It leaves its plot in stiffness.png.
"""

import itertools
import math
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks import Target
from haptic_arcade import Feel
from haptic_arcade.devices.board.handles import Hapkit
from haptic_arcade.devices.stiffness import Wall
from support import building
from support.walls import BUZZ_M_S, GRIPS, WALL_M, OnBoard, OnHost, press, safe_wall, through_engine

PLOT = Path("stiffness.png")
DELAYS_MS = (1, 2, 4, 8, 16)
# Stiffness rises by the first until a wall fails, and then by the second from the last that held.
COARSE, FINE = 1.2, 1.2 ** (1 / 6)
HIGHEST_N_M = 40_000
# The peer gets the best of these dampings, in N·s/m at 2 ms, and of these filters on its velocity.
DAMPINGS, FILTERS = (2, 4, 6, 8, 10, 12, 16), (1.0, 0.5)


def spring_damper(stiffness_n_m, delay_s, damping_n_s_m=0.0, smoothing=1.0):
    last_m = speed_m_s = 0.0

    def law(_time_s, position_m):
        nonlocal last_m, speed_m_s
        speed_m_s += smoothing * ((position_m - last_m) * 1000 - speed_m_s)
        last_m, depth_m = position_m, position_m - WALL_M
        return -max(stiffness_n_m * depth_m + damping_n_s_m * speed_m_s, 0) * (depth_m > 0)

    return OnHost(law, delay_s)


def on_board(stiffness_n_m, delay_s):
    """With the damping ratio that the engine gives its own wall."""
    damping_n_s_m = Hapkit.wall.damping_n_s_m * math.sqrt(stiffness_n_m / Hapkit.wall.stiffness_n_m)
    return OnBoard(delay_s=delay_s, wall=Wall(stiffness_n_m, damping_n_s_m))


def on_host(stiffness_n_m, delay_s):
    return through_engine(safe_wall(delay_s)._replace(stiffness_n_m=stiffness_n_m), delay_s)


def stiffest(job):
    """As force over depth where that is less, so that a wall which was softened gains nothing."""
    method, delay_ms, details, grip = job
    best, asked = 0.0, 1000.0 if method is on_board else 20.0
    for factor in (COARSE, FINE):
        while (
            asked < HIGHEST_N_M
            and (
                verdict := press(method(asked * factor, delay_ms / 1000, *details), GRIPS[grip])
            ).is_quiet
        ):
            asked *= factor
            best = max(best, min(asked, verdict.stiffness_n_m))
    return round(best)


def unrest_m_s(job):
    """The handle's RMS speed 2 s after it has met a moving puck, or swung a felt mass."""
    mass_kg, grip = job
    loop = OnBoard(delay_s=0.016, wall_m=0.04)
    loop.handle.grip(GRIPS[grip])
    if mass_kg:
        loop.stage.hand.feel = Feel(mass_kg=mass_kg)
    else:
        puck = loop.stage.world.add_disc((0.038, 0), radius_m=0.01, mass_kg=0.03)
        puck.resist(drag_per_s=6)
    loop.run(0.5)
    if not mass_kg:
        puck.velocity = (-1.0, 0)
    loop.handle.lead((0.028, 0, 0), 0.2)
    loop.run(2)
    return float(np.sqrt(np.mean(np.diff(loop.run(0.2)[:, 0]) ** 2)) * 4000)


def run(_folder, _games):
    if missing := building.missing_packages():
        raise SystemExit(
            f"This benchmark emulates the board. Install (Debian): {' '.join(missing)}."
        )
    trials = {("plain on the board", 0): [(spring_damper, 0, ())]}
    for delay_ms in DELAYS_MS:
        dampings = (each * 3.5 / (delay_ms + 1.5) for each in DAMPINGS)
        trials["ours on the board", delay_ms] = [(on_board, delay_ms, ())]
        trials["ours on the host", delay_ms] = [(on_host, delay_ms, ())]
        trials["plain on the host", delay_ms] = [(spring_damper, delay_ms, ())]
        trials["best host spring-damper", delay_ms] = [
            (spring_damper, delay_ms, details) for details in itertools.product(dampings, FILTERS)
        ]
    jobs = [(*trial, grip) for each in trials.values() for trial in each for grip in GRIPS]
    contacts = list(itertools.product((0, 0.045, 0.345, 1.5), GRIPS))
    OnBoard()  # builds the firmware and the emulator once, before the workers fork
    with ProcessPoolExecutor() as pool:
        found = dict(zip(jobs, pool.map(stiffest, jobs), strict=True))
        unrest = max(pool.map(unrest_m_s, contacts))

    figures = {}
    for (name, delay_ms), each in trials.items():
        by_grip = {grip: max(found[*trial, grip] for trial in each) for grip in GRIPS}
        figures.setdefault(name, {})[delay_ms] = by_grip
    plot(figures)

    def ratio(ours, peer):
        return min(
            figures[ours[0]][ours[1]][grip] / figures[peer[0]][peer[1]][grip] for grip in GRIPS
        )

    board = ("ours on the board", 2)
    targets = [
        Target(
            "times a plain spring on the board",
            ratio(board, ("plain on the board", 0)),
            "at least",
            4,
        ),
        Target(
            "times the best host spring-damper",
            ratio(board, ("best host spring-damper", 2)),
            "at least",
            2,
        ),
        Target("share kept at 16 ms", ratio(("ours on the board", 16), board), "at least", 0.8),
        Target("mm/s after a puck or mass at 16 ms", 1e3 * unrest, "at most", 1e3 * BUZZ_M_S),
        *(
            Target(
                f"with no firmware at {ms} ms, times a plain spring",
                ratio(("ours on the host", ms), ("plain on the host", ms)),
                "at least",
                2,
            )
            for ms in DELAYS_MS
        ),
    ]
    applied = {ms: round(safe_wall(ms / 1000).stiffness_n_m) for ms in DELAYS_MS}
    return {
        "n_m_by_delay_ms": figures,
        "applied_on_the_host": applied,
        "plot": str(PLOT.resolve()),
    }, targets


def plot(figures):
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    styles = {
        "ours on the board": ("#0072b2", "-o"),
        "ours on the host": ("#56b4e9", "-o"),
        "best host spring-damper": ("#e69f00", "-s"),
        "plain on the host": ("#d55e00", "-s"),
    }
    for axes, grip in zip(figure.subplots(1, 2, sharey=True), GRIPS, strict=True):
        for name, (color, style) in styles.items():
            values = [figures[name][ms][grip] for ms in DELAYS_MS]
            axes.loglog(DELAYS_MS, values, style, color=color, label=name.capitalize())
        plain = figures["plain on the board"][0][grip]
        axes.axhline(plain, color="#555555", linestyle="--", label="Plain on the board, 1 kHz")
        axes.set(title=f"{grip.capitalize()} grip", xlabel="Link delay (ms)")
        axes.set_xticks(DELAYS_MS, map(str, DELAYS_MS))
        axes.set_xticks([], minor=True)
        axes.set_yticks((100, 300, 1000, 3000, 10000), ("100", "300", "1,000", "3,000", "10,000"))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("Stiffest quiet wall (N/m)")
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    figure.savefig(PLOT, dpi=110)

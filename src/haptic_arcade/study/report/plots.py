"""The report's plots, as SVG. Each is marked if it is simulated, since it may be copied alone."""

import io
import statistics
from collections import defaultdict

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from haptic_arcade.study.design import Condition
from haptic_arcade.study.records import Trial
from haptic_arcade.study.report.analysis import Analysis
from haptic_arcade.study.report.estimates import Estimate
from haptic_arcade.study.schedule import Roll

INK, FAINT, WARNING = "#1b1b2f", "#8d8aa6", "#9a3412"
# Told apart in any colour vision, and by their lines and markers too.
_OFF = {"color": "#c75b00", "linestyle": "--", "marker": "s"}
_ON = {"color": "#5b34b8", "linestyle": "-", "marker": "o"}
WIDTH_IN = 8.0
MOST_DRAWN_SINGLY = 500


def _axes(height_in: float) -> Axes:
    axes = Figure(figsize=(WIDTH_IN, height_in), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return axes


def _svg(analysis: Analysis, axes: Axes) -> bytes:
    if analysis.design.simulated:
        axes.set_title("SIMULATED: bots, not people", loc="right", color=WARNING, size=10)
    assert isinstance(axes.figure, Figure)
    with mpl.rc_context({"svg.hashsalt": ""}):  # the same data give the same page
        axes.figure.savefig(svg := io.BytesIO(), format="svg", dpi=160, metadata={"Date": None})
    return svg.getvalue()


def _margins(found: Estimate) -> float | None:
    return found.interval and found.interval.high - found.mean


def _measure_label(analysis: Analysis) -> str:
    return f"{analysis.measure.title} ({analysis.measure.unit})"


def _style(analysis: Analysis, condition: Condition) -> dict[str, str]:
    return _ON if condition.has([*analysis.design.factors, "haptics"][0]) else _OFF


def _groups(analysis: Analysis) -> list[tuple[str, dict[str, str], list[Trial]]]:
    """The trials with the first factor off, and with it on."""
    groups: dict[str, list[Trial]] = defaultdict(list)
    design = analysis.design
    for condition in design.conditions:
        groups[design.describe(condition, design.factors[:1])] += analysis.used_in(condition)
    return [
        (title.capitalize(), _style(analysis, trials[0].task.condition), trials)
        for title, trials in groups.items()
    ]


def conditions_plot(analysis: Analysis) -> bytes:
    design, axes = analysis.design, _axes(3.9)
    # Conditions that differ only in the first factor stand side by side.
    conditions = sorted(design.conditions, key=lambda c: [c.has(f) for f in design.factors[::-1]])
    means = np.array([[own[each] for each in conditions] for own in analysis.means.values()])
    alpha = max(0.8 / len(means) ** 0.25, 0.1)
    for left in range(0, len(conditions) - 1, 2):
        lines = [((left, row[left]), (left + 1, row[left + 1])) for row in means]
        is_many = len(means) > MOST_DRAWN_SINGLY
        axes.add_collection(LineCollection(lines, color=FAINT, alpha=alpha, rasterized=is_many))
    for place, condition in enumerate(conditions):
        axes.plot([place] * len(means), means[:, place], ".", color=FAINT, alpha=alpha)
        if level := analysis.level_in(condition):
            style, x = _style(analysis, condition), place + (0.12 if place % 2 else -0.12)
            color, marker = style["color"], style["marker"]
            axes.errorbar(x, level.mean, _margins(level), color=color, marker=marker, ms=8, lw=2.5)
    labels = [design.describe(each).replace(", ", "\n") for each in conditions]
    axes.set_xticks(range(len(conditions)), labels, size=9 if len(labels) > 4 else 11)
    axes.set(xlim=(-0.6, len(conditions) - 0.4), ylim=(0, None), ylabel=_measure_label(analysis))
    axes.grid(axis="y", alpha=0.25)
    return _svg(analysis, axes)


def effects_plot(analysis: Analysis) -> bytes:
    effects = analysis.effects
    axes = _axes(1.3 + 0.45 * len(effects))
    axes.axvline(0, color=INK, lw=1)
    for row, effect in enumerate(effects):
        found = effect.estimate
        axes.plot(found.values, [row + 0.22] * len(found.values), "|", color=FAINT)
        color = _ON["color"] if effect.is_main else INK
        axes.errorbar(found.mean, row, xerr=_margins(found), color=color, marker="o", ms=8, lw=2.5)
    axes.set_yticks(range(len(effects)), [effect.title for effect in effects])
    axes.set(ylim=(len(effects) - 0.4, -0.6), xlabel=f"{_measure_label(analysis)}: on minus off")
    axes.use_sticky_edges = False
    axes.grid(axis="x", alpha=0.25)
    return _svg(analysis, axes)


def finishing_plot(analysis: Analysis) -> bytes:
    axes, limit_s = _axes(3.2), analysis.design.limit_s
    for title, style, trials in _groups(analysis):
        times_s = sorted(trial.time_s for trial in trials if trial.time_s is not None)
        shares = 100 * np.append(np.arange(len(times_s) + 1), len(times_s)) / len(trials)
        color, line = style["color"], style["linestyle"]
        axes.step([0, *times_s, limit_s], shares, where="post", color=color, ls=line, label=title)
    axes.set(xlim=(0, limit_s), ylim=(0, 102), xlabel="Time (s)", ylabel="Trials finished (%)")
    axes.legend(frameon=False, loc="lower right")
    axes.grid(alpha=0.25)
    return _svg(analysis, axes)


def answers_plot(analysis: Analysis) -> bytes:
    axes = _axes(4.2)
    axes.axline((0, 0), slope=1, color=INK, lw=1)
    for title, style, trials in _groups(analysis):
        answered = [
            (100 * trial.task.stimulus.target_m, 100 * trial.answer_m)
            for trial in trials
            if isinstance(trial.task.stimulus, Roll) and trial.answer_m is not None
        ]
        x, y = np.reshape(answered, (-1, 2)).T
        color, is_many = style["color"], len(x) > MOST_DRAWN_SINGLY
        size = 4 if is_many else 20
        axes.scatter(
            x,
            y,
            size,
            color,
            marker=style["marker"],
            alpha=0.6,
            lw=0,
            label=title,
            rasterized=is_many,
        )
    axes.set(xlim=(-50, 50), xlabel="Where it stopped (cm from the middle)")
    axes.set(ylim=(-50, 50), ylabel="Answer (cm)")
    axes.legend(frameon=False, loc="upper left")
    axes.grid(alpha=0.25)
    return _svg(analysis, axes)


def learning_plot(analysis: Analysis) -> bytes:
    axes, design = _axes(3.0), analysis.design
    for title, style, trials in _groups(analysis):
        scores = defaultdict(list)
        for trial in trials:
            scores[trial.task.number].append(analysis.measure.of(trial))
        numbers = range(1, design.trials_each + 1)
        means = [statistics.fmean(scores.get(number, [np.nan])) for number in numbers]
        color, line, marker = style["color"], style["linestyle"], style["marker"]
        axes.plot(numbers, means, color=color, ls=line, marker=marker, ms=4, label=title)
    axes.set(ylim=(0, None), xlabel="Trial, in the order played", ylabel=_measure_label(analysis))
    axes.locator_params("x", integer=True)
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0)
    axes.grid(alpha=0.25)
    return _svg(analysis, axes)

"""The report's one page. It loads nothing, and runs no script."""

import statistics
import string
from collections import Counter
from collections.abc import Iterator
from importlib import resources

from haptic_arcade.phrases import counted
from haptic_arcade.study.design import CHANNELS
from haptic_arcade.study.report import plots
from haptic_arcade.study.report.analysis import Analysis, Effect
from haptic_arcade.study.report.findings import SIMULATED, cautions, findings, interval_text, signed
from haptic_arcade.study.report.markup import bullets, element, figure, section, table
from haptic_arcade.study.schedule import FURTHEST_M, order_for

_TITLES = {"maze": "How quickly is the maze finished?", "locate": "Where is the invisible marble?"}
_NOTE = 'class="note"'


def _who(analysis: Analysis) -> str:
    return "bot" if analysis.design.simulated else "participant"


def _conditions(analysis: Analysis) -> Iterator[str]:
    design, measure = analysis.design, analysis.measure
    if not analysis.means:
        return
    yield figure(
        plots.conditions_plot(analysis),
        f"{measure.title} in each condition. The table below has the figures.",
        f"Grey: each {_who(analysis)}'s mean. Colour: the mean of those, with its 95% interval. "
        "Judge a difference by the paired effects, not by whether these intervals overlap.",
    )
    rows = []
    for condition in design.conditions:
        if level := analysis.level_in(condition):
            trials = analysis.used_in(condition)
            timeouts = sum(trial.time_s is None for trial in trials)
            interrupted = sum(bool(trial.interruptions) for trial in trials)
            figures = f"{level.mean:.1f}", interval_text(level, is_signed=False)
            counts = len(level.values), len(trials), timeouts, interrupted
            rows.append((design.describe(condition).capitalize(), *figures, *counts))
    columns = f"Mean ({measure.unit})", "95% CI", f"{_who(analysis).capitalize()}s", "Trials"
    yield table(measure.title, ("Condition", *columns, "Timeouts", "Interrupted"), rows)
    if design.study == "maze":
        description = "The share of trials finished, against time."
        caption = "Every analysed trial. A curve that ends below 100% has timeouts."
        yield figure(plots.finishing_plot(analysis), description, caption)
    else:
        description = "Each answer, against where the marble stopped."
        caption = "Every analysed answer. A perfect one lies on the line. Always answering "
        caption += f"the middle gives a mean error of about {100 * FURTHEST_M / 2:g} cm."
        yield figure(plots.answers_plot(analysis), description, caption)


def _effect_row(effect: Effect, unit: str) -> tuple[object, ...]:
    found, interval = effect.estimate, effect.estimate.interval
    tests = ("none", "none")
    if interval is not None:
        p = "< 0.001" if interval.p < 0.001 else f"{interval.p:.3f}"
        tests = p, f"{interval.standardised:+.2f}"
    lower = f"{sum(value < 0 for value in found.values)} of {len(found.values)}"
    return effect.title, f"{signed(found.mean)} {unit}", interval_text(found), *tests, lower


def _effects(analysis: Analysis) -> Iterator[str]:
    if not (effects := analysis.effects):
        return
    who, unit = _who(analysis), analysis.measure.unit
    yield figure(
        plots.effects_plot(analysis),
        "The paired effects and their intervals. The table below has the figures.",
        f"Ticks: each {who}'s own difference. Dots and bars: the mean, with its 95% interval.",
    )
    columns = "On minus off", "95% CI", "p", "Cohen's dz", f"{who.capitalize()}s lower"
    yield table("Paired effects", ("Effect", *columns), (_effect_row(e, unit) for e in effects))
    note = (
        f"Each {who} gives one difference between their own means, and the interval is Student's t "
        "on those. Nothing is adjusted for making several comparisons."
    )
    if len(effects) > 1:
        note += " A × B is the effect of A with B on, minus its effect with B off."
    yield element("p", note, _NOTE)
    rows = (_effect_row(*check) for check in analysis.checks())
    yield table(f"{effects[0].title} again, analysed in other ways", ("Check", *columns), rows)


def _order(analysis: Analysis) -> Iterator[str]:
    design = analysis.design
    if not analysis.means:
        return
    letters = dict(zip(design.conditions, string.ascii_uppercase, strict=False))
    rows = (
        (" → ".join(letters[each] for each in order_for(design, place)), count)
        for place, count in enumerate(analysis.orders(), 1)
    )
    yield table("A balanced Latin square", ("Order of blocks", "Analysed"), rows)
    key = " ".join(f"{letter}: {design.describe(each)}." for each, letter in letters.items())
    yield element("p", key, _NOTE)
    yield figure(
        plots.learning_plot(analysis),
        f"Mean {analysis.measure.title.lower()}, against the number of the trial.",
        "Means at each point in the study. A fall suggests learning. Practice is not drawn.",
    )


def _counts(analysis: Analysis, problems: list[str]) -> Iterator[str]:
    fates = Counter(map(analysis.left_out_for, analysis.trials))
    causes = Counter(each.cause for trial in analysis.trials for each in trial.interruptions)
    rows = [
        ("Saved", len(analysis.trials)),
        ("Analysed", fates.pop("", 0)),
        *((f"Left out: {reason}", count) for reason, count in fates.items()),
        ("Unreadable", sum(len(each.damaged) for each in analysis.entrants)),
        ("Not yet done", sum(len(each.remaining) for each in analysis.entrants)),
    ]
    yield table("Trials", ("State", "Count"), rows)
    yield table("Interruptions", ("Cause", "Count"), causes.most_common())
    yield bullets((f"Left out: {problem}" for problem in problems), "cautions")
    codes = (
        (
            each.entrant.code,
            each.entrant.place,
            each.entrant.rig.seat,
            f"{len(each.trials)} of {len(each.tasks)}",
            "yes" if each.entrant.code in analysis.means else "no",
        )
        for each in analysis.entrants
    )
    columns = "Code", "Place", "Seat", "Trials saved", "Analysed"
    yield table(f"{_who(analysis).capitalize()}s", columns, codes)


def _timing(analysis: Analysis) -> str:
    design, rows = analysis.design, []
    for condition in design.conditions:
        trials = (trial for trial in analysis.trials if trial.task.condition == condition)
        if timings := [trial.timing for trial in trials if trial.timing is not None]:
            rates_hz, lates_us = zip(*((t.rate_hz, t.late_us_p99) for t in timings), strict=True)
            rates = f"{statistics.median(rates_hz):.0f} ({min(rates_hz):.0f})"
            lates = f"{statistics.median(lates_us):.0f} ({max(lates_us):.0f})"
            missed = sum(timing.missed for timing in timings)
            rows.append(
                (design.describe(condition).capitalize(), len(timings), rates, lates, missed)
            )
    columns = "Condition", "Trials", "Rate (Hz)", "99% of ticks within (µs)", "Ticks missed"
    absent = "A dry run has no real-time loop" if design.simulated else "No trial is saved yet"
    return table("The median trial, and in brackets the worst", columns, rows) or element(
        "p", f"{absent}, so there is no timing to report."
    )


def _design(analysis: Analysis) -> Iterator[str]:
    design = analysis.design
    for channel in CHANNELS:
        state = getattr(design, channel).replace("both", "on and off, in blocks")
        yield f"{design.channel_title(channel).capitalize()}: {state}."
    trials = f"{counted(design.practice, 'practice trial')} and {design.trials} measured"
    yield f"In each block, {trials}, with a limit of {design.limit_s:g} s."
    if design.study == "maze":
        is_ghostly = 0 < design.ghost_level <= design.levels
        ghost = f"invisible from level {design.ghost_level}" if is_ghostly else "never invisible"
        yield f"Mazes of {counted(design.levels, 'level')}. In the picture, the marble is {ghost}."
    yield f"Haptic strength {design.strength:.0%}. Seed {design.seed}. Design {design.fingerprint}."


def page_text(analysis: Analysis, problems: list[str]) -> str:
    design = analysis.design
    title = "Simulated: " * design.simulated + (design.title or _TITLES[design.study])
    summary = (
        f"The {design.study} study. {design.count_of(len(analysis.means))} and "
        f"{counted(len(analysis.used), 'trial')} analysed."
    )
    unread = [f"{counted(len(problems), 'file')} left out: see Counts and exclusions."]
    results = [element("p", each, 'class="finding"') for each in findings(analysis)]
    results.append(bullets([*cautions(analysis), *unread * bool(problems)], "cautions"))
    sections = (
        section("Result", results),
        section("Conditions", _conditions(analysis)),
        section("Paired effects", _effects(analysis)),
        section("Order", _order(analysis)),
        section("Counts and exclusions", _counts(analysis, problems)),
        section("Loop timing", [_timing(analysis)]),
        section("Design", [bullets(_design(analysis))]),
    )
    style = resources.files(__package__).joinpath("style.css").read_text("utf-8")
    banner = element("aside", SIMULATED, 'class="simulated"') * design.simulated
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{element('title', title)}<style>\n{style}</style></head><body>{banner}\n"
        f"<header>{element('h1', title)}{element('p', summary)}</header>\n"
        f"<main>{''.join(sections)}</main></body></html>\n"
    )

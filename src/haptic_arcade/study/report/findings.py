"""What can and cannot be concluded, in words that the page and the terminal share."""

from collections.abc import Iterator

from haptic_arcade.phrases import counted
from haptic_arcade.study.report.analysis import Analysis, Effect
from haptic_arcade.study.report.estimates import CONFIDENCE, Estimate

SIMULATED = "SIMULATED: bots made these data in a dry run. They say nothing about people."
# With fewer, one odd participant can decide the result.
FEW = 8


def signed(value: float) -> str:
    return f"{round(value, 1) + 0.0:+.1f}"


def interval_text(estimate: Estimate, *, is_signed: bool = True) -> str:
    if estimate.interval is None:
        return "none"
    ends = estimate.interval.low, estimate.interval.high
    return " to ".join(signed(end) if is_signed else f"{end:.1f}" for end in ends)


def _finding(analysis: Analysis, effect: Effect) -> str:
    measure, found = analysis.measure, effect.estimate
    count = analysis.design.count_of(len(found.values))
    way = f"{abs(found.mean):.1f} {measure.unit} {'lower' if found.mean < 0 else 'higher'} than"
    way = way if round(found.mean, 1) else f"within 0.1 {measure.unit} of that"
    change = f"With {effect.title.lower()} on, {measure.title.lower()} was {way} with it off"
    if found.interval is None and len(found.values) > 1:
        return f"{change}, the same for all {count}. With no spread there is no interval."
    if found.interval is None:
        return f"{change}, for {count}. One gives no interval, and says nothing about others."
    verdict = (
        "The interval includes zero, so these data neither show an effect nor rule one out."
        if found.interval.low <= 0 <= found.interval.high
        else "The interval excludes zero."
    )
    interval = f"on minus off: {CONFIDENCE:.0%} CI {interval_text(found)} {measure.unit}"
    return f"{change} ({interval}, {count}). {verdict}"


def findings(analysis: Analysis) -> list[str]:
    if not analysis.means:
        return ["No code has a measured trial in every condition yet, so nothing is compared."]
    if not analysis.design.factors:
        return ["There is only one condition, so nothing is compared."]
    return [_finding(analysis, effect) for effect in analysis.effects if effect.is_main]


def cautions(analysis: Analysis) -> Iterator[str]:
    design, used = analysis.design, analysis.used
    if design.hum_aloud:
        yield "A hum from the speakers stood in for the motors. This is no test of touch."
    if 1 < len(analysis.means) < FEW:
        yield f"With {design.count_of(len(analysis.means))}, take the intervals as rough."
    if len(set(analysis.orders())) > 1:
        yield "The orders are not balanced yet, so learning or tiredness may pass for an effect."
    if timeouts := sum(trial.time_s is None for trial in used):
        scored = (
            f"the limit of {design.limit_s:g} s, so a true difference in time may be larger"
            if design.study == "maze"
            else "a guess at the middle of the beam"
        )
        trials = counted(len(used), "trial")
        yield f"Time ran out in {timeouts} of {trials}. Each counts as {scored}."
    if interrupted := sum(bool(trial.interruptions) for trial in used):
        yield f"The analysis includes {counted(interrupted, 'interrupted trial')}."
    if unfinished := sum(bool(each.remaining) for each in analysis.entrants):
        yield f"{design.count_of(unfinished)} did not finish."
    if len(seats := {each.entrant.rig.seat for each in analysis.entrants}) > 1:
        yield f"Devices differ ({', '.join(sorted(seats))}), and effects are averages over them."

"""From trials to paired effects. The unit is the participant, never the trial."""

import functools
import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from haptic_arcade.study.design import Channel, Condition, Design
from haptic_arcade.study.folder import Progress
from haptic_arcade.study.records import Trial
from haptic_arcade.study.report.estimates import Estimate, estimate
from haptic_arcade.study.schedule import Roll

Means = dict[Condition, float]
Weights = Mapping[Condition, float]


class Measure(NamedTuple):
    title: str
    unit: str
    of: Callable[[Trial], float]


class Effect(NamedTuple):
    title: str
    estimate: Estimate
    is_main: bool = True


def score(design: Design, trial: Trial) -> float:
    """Dropping timeouts would flatter the harder condition, so each is given a score."""
    if isinstance(roll := trial.task.stimulus, Roll):
        return 100 * abs((trial.answer_m or 0.0) - roll.target_m)
    return design.limit_s if trial.time_s is None else trial.time_s


def _sign(condition: Condition, channel: Channel) -> int:
    return 1 if condition.has(channel) else -1


def _halves(signs: Weights, parts: int = 2) -> Weights:
    """So that each of the compared parts counts as its mean."""
    return {condition: sign * parts / len(signs) for condition, sign in signs.items()}


class Analysis:
    def __init__(self, design: Design, entrants: list[Progress]) -> None:
        self.design, self.entrants = design, entrants
        is_maze = design.study == "maze"
        title, unit = ("Completion time", "s") if is_maze else ("Error", "cm")
        self.measure = Measure(title, unit, functools.partial(score, design))
        self.in_time = Measure(
            "Finished in time" if is_maze else "Answered in time",
            "points",
            lambda trial: 100.0 * (trial.time_s is not None),
        )
        self.trials = [trial for each in entrants for trial in each.trials.values()]
        measured = [trial for trial in self.trials if not trial.task.practice]
        self.means = self._means(measured, self.measure)
        """For each code that has a measured trial in every condition."""
        self.used = [trial for trial in measured if trial.code in self.means]

    def left_out_for(self, trial: Trial) -> str:
        if trial.task.practice:
            return "practice"
        return "" if trial.code in self.means else "a condition is missing"

    def used_in(self, condition: Condition) -> list[Trial]:
        return [trial for trial in self.used if trial.task.condition == condition]

    def level_in(self, condition: Condition) -> Estimate | None:
        return estimate([means[condition] for means in self.means.values()])

    @functools.cached_property
    def effects(self) -> list[Effect]:
        """Each is on minus off. The first is the study's own question."""
        found = ((title, _contrast(self.means, w), main) for title, w, main in self._contrasts())
        return [Effect(title, each, is_main) for title, each, is_main in found if each]

    def checks(self) -> Iterator[tuple[Effect, str]]:
        """The first effect again, under other choices, each with its unit."""
        for _, weights, _ in itertools.islice(self._contrasts(), 1):
            finished = {each.entrant.code for each in self.entrants if not each.remaining}
            subsets = {
                "Without timeouts": [t for t in self.used if t.time_s is not None],
                "Without interrupted trials": [t for t in self.used if not t.interruptions],
                "Without unfinished codes": [t for t in self.used if t.code in finished],
            }
            cases = [
                (title, self._means(trials, self.measure), self.measure.unit)
                for title, trials in subsets.items()
                if len(trials) < len(self.used)
            ]
            medians = self._means(self.used, self.measure, statistics.median)
            cases.append(("With medians in place of means", medians, self.measure.unit))
            in_time = self._means(self.used, self.in_time)
            cases.append((f"{self.in_time.title}, in percent", in_time, self.in_time.unit))
            for title, means, unit in cases:
                if each := _contrast(means, weights):
                    yield Effect(title, each), unit

    def orders(self) -> list[int]:
        """How many analysed codes had each row of the Latin square."""
        size = len(self.design.conditions)
        places = (each.entrant.place for each in self.entrants if each.entrant.code in self.means)
        counts = Counter((place - 1) % size for place in places)
        return [counts[row] for row in range(size)]

    def _means(
        self,
        trials: list[Trial],
        measure: Measure,
        middle: Callable[[list[float]], float] = statistics.fmean,
    ) -> dict[str, Means]:
        cells: dict[str, dict[Condition, list[float]]] = defaultdict(lambda: defaultdict(list))
        for trial in trials:
            cells[trial.code][trial.task.condition].append(measure.of(trial))
        size = len(self.design.conditions)
        return {
            code: {condition: middle(values) for condition, values in own.items()}
            for code, own in cells.items()
            if len(own) == size
        }

    def _contrasts(self) -> Iterator[tuple[str, Weights, bool]]:
        design = self.design
        conditions, factors = design.conditions, design.factors
        titles = {factor: design.channel_title(factor).capitalize() for factor in factors}
        for factor in factors:
            yield titles[factor], _halves({each: _sign(each, factor) for each in conditions}), True
        if len(factors) < 2:
            return
        first, *others = factors
        half = len(conditions) // 2
        for off, on in zip(conditions[:half], conditions[half:], strict=True):
            yield f"{titles[first]}, with {design.describe(on, others)}", {on: 1, off: -1}, False
        for pair in itertools.combinations(factors, 2):
            signs = {each: math.prod(_sign(each, one) for one in pair) for each in conditions}
            title = f"{titles[pair[0]]} × {design.channel_title(pair[1])}"
            yield title, _halves(signs, parts=4), False


def _contrast(means: dict[str, Means], weights: Weights) -> Estimate | None:
    return estimate([sum(own[each] * w for each, w in weights.items()) for own in means.values()])

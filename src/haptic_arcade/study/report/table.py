"""The tidy CSV: a row for each trial, practice included."""

import csv
import io

from msgspec import structs

from haptic_arcade.servo.records import Timing
from haptic_arcade.study.design import on_or_off
from haptic_arcade.study.folder import Progress, trial_name
from haptic_arcade.study.records import Trial
from haptic_arcade.study.report.analysis import Analysis
from haptic_arcade.study.schedule import Maze

_COLUMNS = (
    "study title simulated code place seat trial block practice haptics picture sound timed_out "
    "time_s {} left_out_for interruptions interrupted_s"
)
_OWN_COLUMNS = {
    "maze": "scored_time_s levels_done wall_hits overshoots path_m turns",
    "locate": "target_m answer_m error_m scored_error_cm",
}
_TIMING_COLUMNS = [f"loop_{name}" for name in Timing.__struct_fields__]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return round(value, 4)
    # A spreadsheet would run it as a formula, or turn it into a number or a date.
    if isinstance(value, str) and value and not value[0].isalpha():
        return "'" + value
    return value


def _row(analysis: Analysis, progress: Progress, trial: Trial) -> dict[str, object]:
    design, task = analysis.design, trial.task
    is_heard = design.hum_aloud and task.condition.haptics
    row: dict[str, object] = {
        "study": design.study,
        "title": design.title,
        "simulated": trial.simulated,
        "code": trial.code,
        "place": progress.entrant.place,
        "seat": progress.entrant.rig.seat,
        "trial": task.number,
        "block": task.block,
        "practice": task.practice,
        "haptics": "heard" if is_heard else on_or_off(task.condition.haptics),
        "picture": on_or_off(task.condition.picture),
        "sound": on_or_off(task.condition.sound),
        "timed_out": trial.time_s is None,
        "time_s": trial.time_s,
        "left_out_for": analysis.left_out_for(trial),
        "interruptions": " + ".join(each.cause for each in trial.interruptions),
        "interrupted_s": sum(each.lasted_s for each in trial.interruptions),
        "recording": f"{trial.code}/{trial_name(task.number)}.mcap",
    }
    if isinstance(stimulus := task.stimulus, Maze):
        row |= {
            "scored_time_s": analysis.measure.of(trial),
            "levels_done": trial.levels_done,
            "wall_hits": trial.wall_hits,
            "overshoots": trial.overshoots,
            "path_m": sum(map(abs, stimulus.steps_m)),
            "turns": stimulus.turns,
        }
    else:
        row |= {
            "target_m": stimulus.target_m,
            "answer_m": trial.answer_m,
            "error_m": None if trial.answer_m is None else trial.answer_m - stimulus.target_m,
            "scored_error_cm": analysis.measure.of(trial),
        }
    if trial.timing is not None:
        row |= zip(_TIMING_COLUMNS, structs.astuple(trial.timing), strict=True)
    return {column: _cell(value) for column, value in row.items()}


def table_text(analysis: Analysis) -> str:
    columns = _COLUMNS.format(_OWN_COLUMNS[analysis.design.study]).split()
    writer = csv.DictWriter(text := io.StringIO(), [*columns, *_TIMING_COLUMNS, "recording"])
    writer.writeheader()
    for progress in analysis.entrants:
        trials = sorted(progress.trials.items())
        writer.writerows(_row(analysis, progress, trial) for _, trial in trials)
    # Without the mark, Excel misreads anything but ASCII. With it, some other readers stumble.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()

"""The pages around the trials, in the order that a participant meets them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from haptic_arcade.display.menu import Page, Row
from haptic_arcade.errors import ArcadeError
from haptic_arcade.study import wording
from haptic_arcade.study.folder import Progress
from haptic_arcade.study.schedule import Task

if TYPE_CHECKING:
    from haptic_arcade.study.sitting import Sitting


def _stop(sitting: Sitting) -> Row:
    return Row("Stop for now", sitting.quit)


def who(sitting: Sitting, unfinished: list[Progress]) -> Page:
    rows = [
        Row(
            f"I am {each.entrant.code}",
            partial(sitting.welcome, each),
            f"{len(each.tasks) - len(each.remaining)} of {len(each.tasks)} done",
        )
        for each in unfinished
    ]
    return Page(
        "Who is here?",
        [Row("I am new", partial(sitting.welcome, None)), *rows, _stop(sitting)],
        "Somebody stopped before the end. Go on with a code only if it is your own.",
    )


def welcome(sitting: Sitting) -> Page:
    has_cues = sitting.design.haptics != "off"
    row = Row("Try the cues", sitting.demonstrate) if has_cues else Row("Begin", sitting.begin)
    return Page(
        "Welcome back" if sitting.progress else "Welcome",
        [row, _stop(sitting)],
        table=wording.task_lines(sitting.design, sitting.rig),
    )


def _give_up() -> None:
    raise ArcadeError(
        "The cues did not come through, so no trial was run. "
        "Check the device with `haptic-arcade devices test`, or the speakers' volume."
    )


def felt(sitting: Sitting) -> Page:
    verb = "hear" if sitting.design.hum_aloud else "feel"
    return Page(
        "A check",
        [
            Row("Yes, begin", sitting.begin),
            Row("Once more", sitting.demonstrate),
            Row("No, stop", _give_up),
        ],
        f"Did you {verb} the marble roll? {wording.cue_words(sitting.design, sitting.rig)}",
    )


def block(sitting: Sitting, progress: Progress, news: str) -> Page:
    design, task = sitting.design, progress.remaining[0]
    return Page(
        f"Block {task.block} of {len(design.conditions)}",
        [Row("Start", sitting.start), _stop(sitting)],
        footer=f"Your code is {progress.entrant.code}. You need it to go on after a stop.",
        table=[
            *[("", news)] * bool(news),
            *wording.block_lines(design, sitting.rig, task.condition),
            ("Next", f"{wording.task_title(design, task)}."),
        ],
    )


def next_trial(sitting: Sitting, task: Task, news: str) -> Page:
    counts = "The next does not count." if task.practice else "The next one counts."
    rows = [Row("Start", sitting.start), _stop(sitting)]
    return Page(wording.task_title(sitting.design, task), rows, f"{news} {counts}")


def paused(sitting: Sitting) -> Page:
    if sitting.forces_on:
        words, row = "The clock has stopped.", Row("Go on", sitting.resume)
    else:
        words, row = "Forces and motors are off.", Row("Switch them on, and go on", sitting.resume)
    return Page("Paused", [row, _stop(sitting)], words, on_back=sitting.resume)


def thanks(sitting: Sitting, code: str) -> Page:
    words = f"That was the last trial. Keep your code, {code}, in case you want your data removed."
    return Page("Thank you", [Row("Close", sitting.quit)], words)

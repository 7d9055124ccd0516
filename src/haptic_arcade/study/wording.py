"""What a participant is told. It is the same for everybody, and hints at no expected result."""

from haptic_arcade.phrases import counted
from haptic_arcade.study.design import Condition, Design
from haptic_arcade.study.records import Rig, Trial
from haptic_arcade.study.schedule import Roll, Task
from haptic_arcade.study.trials.locate_look import MARKS

Lines = list[tuple[str, str]]
REST = "That block is done. Rest for as long as you like."
_TIME_FOR = {"maze": "for each maze", "locate": "to answer"}
_MOVING = {
    "mouse": ("the mouse", "click"),
    "keys": ("the left and right keys", "press Space"),
    "pad": ("the left stick", "press A"),
}


def task_lines(design: Design, rig: Rig) -> Lines:
    mover, answer = _MOVING.get(rig.seat.split(":")[-1], ("the device", "press Space"))
    if design.study == "maze":
        task = (
            f"Roll a marble down {counted(design.levels, 'beam')} as quickly as you can. It starts "
            "in the middle. Each beam has one hole, and only a slow marble drops."
        )
        control = f"Tilt left and right with {mover}. Keep level in the countdown."
    else:
        task = (
            "An invisible marble rolls along a beam, and stops. Say where it stopped, on a scale "
            f"from 0 at the left to {MARKS}. If you cannot tell, guess."
        )
        control = f"Move the pointer with {mover}, then {answer}."
    length = (
        f"{counted(design.trials_each, 'trial')} in {counted(len(design.conditions), 'block')}. "
        "Esc or Start pauses. You may stop at any time."
    )
    privacy = "Your moves are saved under a random code, with no name."
    return [("Your task", task), ("Controls", control), ("Length", length), ("Privacy", privacy)]


def cue_words(design: Design, rig: Rig) -> str:
    hum = "A hum leans toward the marble's side. A long knock is the left wall, and a short one "
    hum += "the right." + " Two thuds are a drop." * (design.study == "maze")
    weight = "The marble's weight pulls the handle toward its side."
    if design.hum_aloud:
        return hum
    return " ".join(filter(None, (hum * rig.vibrates, weight * rig.pushes)))


def block_lines(design: Design, rig: Rig, condition: Condition) -> Lines:
    cues = f"On. {cue_words(design, rig)}" if condition.haptics else "Off. There are no cues."
    if not (condition.haptics or design.hum_aloud):
        cues = "Off. You will feel nothing."
    if design.study == "locate":
        marble = "the marble only in practice" if design.practice else "no marble"
        picture = f"You see the beam, and {marble}."
    elif not condition.picture:
        picture = "Off. You see neither the marble nor the holes."
    elif 0 < design.ghost_level <= design.levels:
        picture = f"On. The marble is invisible from level {design.ghost_level}."
    else:
        picture = "On."
    heard = "the walls and the holes" if design.study == "maze" else "the walls"
    sound = f"On. You hear {heard}." if condition.sound else "Off, but for the start and the end."
    limit = f"Up to {design.limit_s:g} seconds {_TIME_FOR[design.study]}."
    title = design.channel_title("haptics").capitalize()
    return [(title, cues), ("Picture", picture), ("Sound", sound), ("Time", limit)]


def task_title(design: Design, task: Task) -> str:
    in_block = (task.number - 1) % (design.practice + design.trials) + 1
    if task.practice:
        return f"Practice {in_block} of {design.practice}"
    return f"Trial {in_block - design.practice} of {design.trials}"


def feedback(trial: Trial) -> str:
    """Only practice is told how it went, so that the measured trials teach as little as can be."""
    if trial.time_s is None:
        return "Time ran out."
    if not trial.task.practice:
        return "Saved."
    if isinstance(roll := trial.task.stimulus, Roll) and trial.answer_m is not None:
        if not (off_cm := round(100 * (trial.answer_m - roll.target_m))):
            return "You were right on it."
        return f"You were {abs(off_cm)} cm to its {'right' if off_cm > 0 else 'left'}."
    return f"That took {trial.time_s:.1f} seconds."

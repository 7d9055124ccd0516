"""Follows one trial's reports. It records them, and saves the trial the moment that it ends."""

import time

from msgspec import structs

from haptic_arcade.games.ghost_maze.cues import WALL_EVENTS
from haptic_arcade.games.terms import Event
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report
from haptic_arcade.servo.recording.writer import Recorder
from haptic_arcade.servo.records import Frame, Header, Result
from haptic_arcade.stored import save_stored
from haptic_arcade.study.folder import Progress, StudyFolder
from haptic_arcade.study.records import Cause, Interruption, Trial
from haptic_arcade.study.schedule import Maze, Task


def _cause_of(reason: str) -> Cause:
    """The words themselves are not kept, since they may name a port."""
    return "unplugged" if "unplugged" in reason else "stalled" if reason else "paused"


class Scribe:
    def __init__(self, folder: StudyFolder, progress: Progress, task: Task) -> None:
        self._progress, self._task = progress, task
        self._path = folder.trial_path(progress.entrant.code, task.number)
        recording = self._path.with_suffix(".mcap")
        self._recorder = Recorder(recording)
        self._interruptions = [Interruption("restarted", 0.0)] * recording.exists()
        self._time_s = 0.0
        self._held_since_s: float | None = None
        self._notice = ""
        self._answer_m: float | None = None

    def __call__(self, report: Report) -> None:
        self._recorder(self._anonymous(report) if isinstance(report, Header) else report)
        match report:
            case Frame():
                self._time_s = report.time_s
            case Event(name="answer"):
                self._answer_m = round(report.at[0], 4)
            case messages.Held(held, reason):
                self._end_hold()
                if held:
                    self._note(_cause_of(reason))
                    self._held_since_s = time.monotonic()
            case messages.Forces(on=False):
                self._end_hold()
                self._note("forces stopped")
            case messages.Gauge(notice=notice) if notice != self._notice:
                self._notice = notice
                if notice:
                    self._note("device trouble")
            case Result(finished=True):
                self._end_hold()
                self._save(report)

    def close(self) -> None:
        self._recorder.close()

    def _anonymous(self, header: Header) -> Header:
        entrant = self._progress.entrant
        name = f"{entrant.code} on {entrant.rig.seat}"
        seat = structs.replace(header.seats[0], seat=entrant.rig.seat, name=name)
        return structs.replace(header, seats=(seat,))

    def _note(self, cause: Cause) -> None:
        self._interruptions.append(Interruption(cause, round(self._time_s, 3)))

    def _end_hold(self) -> None:
        if self._held_since_s is not None:
            lasted_s, self._held_since_s = round(time.monotonic() - self._held_since_s, 2), None
            self._interruptions[-1] = structs.replace(self._interruptions[-1], lasted_s=lasted_s)

    def _save(self, result: Result) -> None:
        entrant, counts = self._progress.entrant, result.events
        trial = Trial(
            design=entrant.design,
            simulated=entrant.simulated,
            code=entrant.code,
            task=self._task,
            time_s=result.race_s,
            answer_m=self._answer_m,
            interruptions=tuple(self._interruptions),
            timing=result.servo,
        )
        if isinstance(self._task.stimulus, Maze):
            trial = structs.replace(
                trial,
                levels_done=result.scores[0],
                wall_hits=sum(counts.get(name, 0) for name in WALL_EVENTS),
                overshoots=counts.get("too-fast", 0),
            )
        save_stored(self._path, trial)
        self._progress.trials[self._task.number] = trial

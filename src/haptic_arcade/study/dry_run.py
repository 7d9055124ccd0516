"""Bots go through a study as fast as they can, with no window and no clock."""

import contextlib
from collections.abc import Iterator

from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.study.folder import Progress, StudyFolder
from haptic_arcade.study.records import Rig
from haptic_arcade.study.scribe import Scribe
from haptic_arcade.study.trials import trial_request


def dry_run(
    folder: StudyFolder, entrants: list[Progress], seat: SeatSpec, bots: int
) -> Iterator[Progress]:
    """Bring the folder up to that many finished bots, and give each as it finishes."""
    for index in range(bots):
        if index == len(entrants):
            entrants.append(folder.enrol(Rig(str(seat)), entrants))
        progress = entrants[index]
        for task in progress.remaining:
            with contextlib.closing(Scribe(folder, progress, task)) as scribe:
                simulate(trial_request(folder.design, progress.entrant, task, seat), scribe)
        yield progress

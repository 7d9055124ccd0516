import random

import pytest

from haptic_arcade.stored import save_stored
from haptic_arcade.study.design import Design
from haptic_arcade.study.folder import StudyFolder
from haptic_arcade.study.records import Rig, Trial


@pytest.fixture
def made_up(tmp_path):
    """Fills a folder with trials whose times come from `time_of(place, task, chance)`."""

    def make(count, time_of, **design):
        folder, entrants = StudyFolder(tmp_path / "study", Design(**design)), []
        chance = random.Random(0)
        for place in range(1, count + 1):
            entrants.append(progress := folder.enrol(Rig("pad", vibrates=True), entrants))
            code = progress.entrant.code
            for task in progress.tasks:
                trial = Trial(
                    design=folder.fingerprint,
                    simulated=folder.design.simulated,
                    code=code,
                    task=task,
                    time_s=time_of(place, task, chance),
                    timing=None,
                )
                save_stored(folder.trial_path(code, task.number), trial)
        return folder

    return make

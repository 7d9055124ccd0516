import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.servo.recording.reader import Recording


@pytest.fixture
def recorded(tmp_path):
    """Asks a question of a recording that is still being written."""

    def ask(question, name="a.mcap"):
        try:
            return question(Recording(tmp_path / name))
        except ArcadeError:
            return None

    return ask


@pytest.fixture
def last_pose(recorded):
    """Of the first player's body (1) or paddle (2)."""
    return lambda slot: recorded(lambda r: r.last_frame.poses[8 * slot : 8 * slot + 8])

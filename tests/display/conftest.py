import pytest


@pytest.fixture
def last_pose(recorded):
    """Of the first player's body (1) or paddle (2)."""
    return lambda slot: recorded(lambda r: r.last_frame.poses[8 * slot : 8 * slot + 8])

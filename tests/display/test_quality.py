import pytest

from haptic_arcade.display.viewport import Governor


@pytest.mark.parametrize(
    ("fps_by_level", "settles_at"),
    [((60, 60, 60, 60), 0), ((25, 45, 60, 60), 2), ((5, 10, 15, 20), 3), ((30, 30, 30, 30), 0)],
)
def test_quality_steps_down_only_as_far_as_it_helps(fps_by_level, settles_at):
    governor = Governor(0)
    governor.note(1.5)  # one stall
    for _ in range(2000):
        governor.note(1 / fps_by_level[governor.level])
    assert governor.level == settles_at

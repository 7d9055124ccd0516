"""A recording's picture at any moment, for the window and for video alike."""

from haptic_arcade.display.match_view import HISTORY_FRAMES, MatchView
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import FRAME_HZ, Frame

_FLASHES_LAST_S = 2.0


def pose_at(view: MatchView, recording: Recording, time_s: float) -> list[Frame]:
    """Pose the stage, and return the latest frames up to that time."""
    frames = list(recording.frames(time_s - HISTORY_FRAMES / FRAME_HZ, time_s + 1 / FRAME_HZ))
    events = recording.events_between(time_s - _FLASHES_LAST_S, time_s)
    return view.pose(time_s, frames or [recording.last_frame], events)

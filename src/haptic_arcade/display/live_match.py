"""The window's copy of the match that the servo is running."""

from collections import deque
from collections.abc import Callable

from haptic_arcade.display.controls import Controls
from haptic_arcade.display.match_view import HISTORY_FRAMES, MatchView
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.messages import Command, Held
from haptic_arcade.servo.records import FRAME_HZ, Frame, Header

# The picture trails the newest frame by about one, so that there are always two to blend.
LAG_S = 1 / FRAME_HZ
LONGEST_LAG_S = 5 * LAG_S


class LiveMatch:
    def __init__(
        self,
        viewport: Viewport,
        game: str,
        header: Header,
        changed_keys: dict[str, str],
        send: Callable[[Command], None],
    ) -> None:
        self.game, self.header = game, header
        """The game is as it was asked for, which may be by the path of its file."""
        self.view = MatchView(viewport, header)
        self.controls = Controls(self.view, changed_keys, send)
        self.frames: deque[Frame] = deque(maxlen=HISTORY_FRAMES)
        self.events: deque[Event] = deque(maxlen=32)
        self.device_notices: dict[int, str] = {}
        self.held = Held(False)
        self.time_s = 0.0

    def advance(self, elapsed_s: float) -> list[Frame]:
        """Move the picture on at an even pace, and return the frames up to it."""
        if not self.frames:
            return []
        newest_s = self.frames[-1].time_s
        time_s = self.time_s + elapsed_s
        time_s += 0.05 * (newest_s - LAG_S - time_s)
        self.time_s = min(max(time_s, newest_s - LONGEST_LAG_S), newest_s)
        return self.view.pose(self.time_s, list(self.frames), self.events)

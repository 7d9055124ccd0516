"""A live video's picture and touch, from records that come with their times in the video."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.broadcast.matches import Aired
from haptic_arcade.display.commentary import verdict
from haptic_arcade.display.filming import SEGMENT_MS
from haptic_arcade.display.match_view import HISTORY_FRAMES, MatchView
from haptic_arcade.display.shooting import Shoot
from haptic_arcade.games.terms import Event
from haptic_arcade.relay.playlists import track_segment
from haptic_arcade.servo.messages import Held
from haptic_arcade.servo.records import Frame, Header, Result
from haptic_arcade.tracks.cue import STILL, Levels
from haptic_arcade.tracks.track import Track


class Picture:
    def __init__(self, shoot: Shoot) -> None:
        self.view: MatchView | None = None
        self._shoot = shoot
        self._frames: deque[Frame] = deque(maxlen=HISTORY_FRAMES)
        self._events: deque[Event] = deque(maxlen=32)
        self._offset_s, self._notices = 0.0, list[str]()
        self._drawn: object = None

    def take(self, time_s: float, record: Aired) -> None:
        match record:
            case Header():
                self.view, self._notices = self._shoot.view_of(record), []
                self._frames.clear()
                self._events.clear()
            case Frame():
                self._frames.append(record)
                self._offset_s = time_s - record.time_s
            case Event():
                self._events.append(record)
            case Held(held):
                self._notices = ["Paused"] * held
            case Result():
                self._notices = [verdict(record)]

    def at(self, time_s: float) -> NDArray[np.uint8] | None:
        """None if it is as it was."""
        view, frames = self.view, list(self._frames)
        assert view is not None
        match_s = min(time_s - self._offset_s, frames[-1].time_s) if frames else None
        is_blank = not frames and self._drawn is not None
        if is_blank or self._drawn == (drawn := (view, match_s, self._notices)):
            return None
        self._drawn = drawn
        past = [] if match_s is None else view.pose(match_s, frames, self._events)
        return self._shoot.photograph(view, past, self._notices)


class Touch:
    def __init__(self) -> None:
        self._states: list[tuple[float, list[Levels]]] = [(0.0, [STILL, STILL])]

    def take(self, time_s: float, record: Aired) -> None:
        if not isinstance(record, Event):
            seats = [seat.motors for seat in record.seats] if isinstance(record, Frame) else []
            if (levels := [*seats, STILL, STILL][:2]) != self._states[-1][1]:
                self._states.append((max(time_s, self._states[-1][0]), levels))

    def cut(self, number: int) -> bytes:
        """Each segment in turn."""
        end_s, states = (number + 1) * SEGMENT_MS / 1000, self._states
        closing = (max(end_s, states[-1][0]), [STILL, STILL])
        track = Track.from_changes(
            (time_s, player, motor, level)
            for time_s, seats in [*states, closing]
            for player, levels in enumerate(seats)
            for motor, level in enumerate(levels)
        )
        del states[: sum(time_s <= end_s for time_s, _ in states) - 1]
        return track_segment(track, number, SEGMENT_MS)

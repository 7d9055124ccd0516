"""Shows a match at a moment of its time, whether it is live or replayed."""

import bisect
from collections.abc import Sequence

from haptic_arcade.display.overlay import INK, SOFT, Overlay
from haptic_arcade.display.scope import COLUMNS, Scope
from haptic_arcade.display.stage import Stage
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.games.scene import Camera
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.records import POSE_WIDTH, Frame, Header

# Trails and the scope look this far back.
_NAME_WIDTH = 160
HISTORY_FRAMES = COLUMNS + 8
STING_S, STING_COLOR = 0.5, (1.0, 0.05, 0.05)


def _between(early: Frame, late: Frame, time_s: float) -> list[float]:
    share = min(max((time_s - early.time_s) / ((late.time_s - early.time_s) or 1), 0.0), 1.0)
    poses = list(early.poses)
    for start in range(0, len(poses), POSE_WIDTH):
        # A body that has just come or gone did not travel from where it was.
        if early.poses[start + 7] and late.poses[start + 7]:
            # Two orientations blend only if they have the same sign, as near ones mostly do.
            turns = zip(
                poses[start + 3 : start + 7], late.poses[start + 3 : start + 7], strict=True
            )
            for index in range(start, start + (7 if sum(a * b for a, b in turns) > 0.5 else 3)):
                poses[index] += share * (late.poses[index] - poses[index])
    return poses


class MatchView:
    def __init__(self, viewport: Viewport, header: Header) -> None:
        self.header = header
        self.stage = Stage(viewport, header.scene)
        cameras = header.scene.cameras
        own = [camera for camera in cameras if camera.player in (header.first_person, None)]
        self.cameras = own or [cameras[0]]
        self._scopes = [
            Scope(player, seat, header.scene.player_colors[player])
            for player, seat in enumerate(header.seats)
            if seat.source != "peer"
        ]
        self._sting = 0.0

    def set_contrast(self, *, is_high: bool) -> None:
        if is_high != self.stage.high_contrast:
            self.stage = Stage(self.stage.viewport, self.header.scene, high_contrast=is_high)

    def camera_named(self, name: str) -> Camera:
        named = (camera for camera in self.cameras if camera.name.lower() == name.strip().lower())
        return next(named, self.cameras[0])

    def camera_after(self, name: str) -> Camera:
        return self.cameras[(self.cameras.index(self.camera_named(name)) + 1) % len(self.cameras)]

    def pose(self, time_s: float, frames: list[Frame], events: Sequence[Event]) -> list[Frame]:
        """Pose the stage from frames around `time_s`, and return those up to it."""
        count = max(bisect.bisect_right(frames, time_s, key=lambda frame: frame.time_s), 1)
        past = frames[:count]
        poses = _between(past[-1], frames[min(count, len(frames) - 1)], time_s)
        self.stage.show(time_s, poses, past, events)
        self._sting = max((self._sting_of(event, time_s) for event in events), default=0.0)
        return past

    def _sting_of(self, event: Event, time_s: float) -> float:
        age = (time_s - event.time_s) / STING_S
        reaction = self.header.scene.reactions.get(event.name)
        stung = reaction and 0 <= age < 1 and event.player == self.header.first_person
        return reaction.stings * (1 - age) if reaction and stung else 0.0

    def draw_readouts(self, overlay: Overlay, past: list[Frame], *, scope: bool) -> None:
        header = self.header
        if self._sting:
            overlay.vignette(STING_COLOR, self._sting)
        for meter in header.scene.meters:
            score = past[-1].scores[meter.player : meter.player + 1] or [0]
            x, y = overlay.from_screen(meter.at)
            width = meter.width * overlay.width / 2
            filled = width * min(max(score[0] / meter.full_score, 0.0), 1.0)
            overlay.panel(min(x, x + width) - 3, y - 12, abs(width) + 6, 24, INK, 0.7)
            color = header.scene.player_colors[meter.player]
            overlay.panel(min(x, x + filled), y - 9, abs(filled), 18, color)
        for label in header.scene.labels:
            if text := past[-1].readouts.get(label.readout):
                x, y = overlay.from_screen(label.at)
                size = 360 * label.size
                overlay.title(text, x, y, size, label.color, shadow=INK, align=label.align)
        if (inset := header.scene.inset) is not None:
            left, bottom = overlay.from_screen(inset.low_corner)
            right, top = overlay.from_screen(inset.high_corner)
            overlay.outline(left, top, right - left, bottom - top, SOFT)
            overlay.text(inset.camera.name, left, top - 8, 16, SOFT)
        self._draw_names(overlay)
        for each in self._scopes if scope else ():
            each.draw(overlay, past)

    def _draw_names(self, overlay: Overlay) -> None:
        seats, colors = self.header.seats, self.header.scene.player_colors
        sizes = [overlay.measure(seat.name, 16, wrap=_NAME_WIDTH) for seat in seats]
        widths, heights = zip(*sizes, strict=True)
        overlay.panel(8, 8, max(widths) + 48, sum(heights) + 10, INK, 0.7)
        y = 28.0
        for player, seat in enumerate(seats):
            overlay.text(f"P{player + 1}", 18, y, 16, colors[player], heading=True)
            y += overlay.text(seat.name, 48, y, 16, SOFT, wrap=_NAME_WIDTH)

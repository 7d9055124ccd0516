"""Plays a recording in the window, with pause and seek."""

from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.overlay import ACCENT, INK, SOFT
from haptic_arcade.display.playback import pose_at
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.sound import SoundMixer
from haptic_arcade.display.speaker import speakers
from haptic_arcade.games.scene import WHITE
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import FRAME_HZ

SEEKS_S = {"arrow_left": -5.0, "arrow_right": 5.0, ",": -1 / FRAME_HZ, ".": 1 / FRAME_HZ}
BAR_HEIGHT = 52
_BAR_MARGIN = 20


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes:.0f}:{seconds:04.1f}"


class Replay:
    def __init__(self, screen: Screen, recording: Recording, preferences: Preferences) -> None:
        self.time_s = 0.0
        self.paused = False
        self._screen, self._recording = screen, recording
        self._view = MatchView(screen.viewport, recording.header)
        self._camera = self._view.camera_named(preferences.view)
        self._scope = True
        self._keymap = Keymap(preferences.keys)
        self._dragging = self._quitting = False
        self._sound = SoundMixer()
        self._sound.set_volumes(preferences)
        self._sound.hear(recording.header)

    def run(self) -> None:
        with speakers(self._sound):
            while self.step():
                pass

    def step(self) -> bool:
        with self._screen.frame() as elapsed_s:
            self._read_window()
            playing = not (self.paused or self._dragging)
            if playing:
                self._play_on(min(elapsed_s, 0.25))
            self._draw(playing)
        return self._screen.window.is_open and not self._quitting

    def _seek(self, time_s: float) -> None:
        self.time_s = min(max(time_s, 0.0), self._recording.duration_s)

    def _play_on(self, elapsed_s: float) -> None:
        for event in self._recording.events_between(self.time_s, self.time_s + elapsed_s):
            self._sound.hear(event)
        self._seek(self.time_s + elapsed_s)
        self.paused = self.time_s >= self._recording.duration_s

    def _read_window(self) -> None:
        window, overlay = self._screen.window, self._screen.overlay
        pointer = window.pointer and overlay.from_pixels(window.pointer)
        for name in [key.name for key in window.take_keys() if key.pressed]:
            if name in SEEKS_S:
                self._seek(self.time_s + SEEKS_S[name])
            elif name in ("home", "end"):
                self._seek(0.0 if name == "home" else self._recording.duration_s)
            elif name == "mouse1" and pointer and pointer[1] > overlay.height - BAR_HEIGHT:
                self._dragging = True
            elif name in ("space", "mouse1", self._keymap["pause"]):
                if self.time_s >= self._recording.duration_s:
                    self._seek(0.0)
                self.paused = not self.paused
            elif name == self._keymap["view"]:
                self._camera = self._view.camera_after(self._camera.name)
            elif name == self._keymap["scope"]:
                self._scope = not self._scope
            elif name == "f11":
                window.toggle_fullscreen()
            elif name == "escape":
                self._quitting = True
        if self._dragging and pointer:
            share = (pointer[0] - _BAR_MARGIN) / (overlay.width - 2 * _BAR_MARGIN)
            self._seek(share * self._recording.duration_s)
        self._dragging &= "mouse1" in window.held

    def _draw(self, playing: bool) -> None:
        overlay, view, recording, time_s = (
            self._screen.overlay,
            self._view,
            self._recording,
            self.time_s,
        )
        view.stage.aim(self._camera, zoom=0.88, crowded=self._scope)  # clear of the bar
        self._sound.screen_right = view.stage.screen_axes[0]
        past = pose_at(view, recording, time_s)
        if playing:
            self._sound.hear(past[-1])
        view.draw_readouts(overlay, past, scope=self._scope)

        top, length = overlay.height - BAR_HEIGHT, overlay.width - 2 * _BAR_MARGIN
        done = length * time_s / (recording.duration_s or 1)
        overlay.panel(0, top, overlay.width, BAR_HEIGHT, INK, 0.85)
        overlay.panel(_BAR_MARGIN, top + 12, length, 4, SOFT, 0.3)
        overlay.panel(_BAR_MARGIN, top + 12, done, 4, ACCENT)
        overlay.panel(_BAR_MARGIN + done - 2, top + 6, 4, 16, WHITE)
        state = "Paused" if self.paused else "Playing"
        position = f"{_clock(time_s)} / {_clock(recording.duration_s)}   {state}"
        overlay.text(position, _BAR_MARGIN, top + 41, 16)
        view_key, scope_key = (key_title(self._keymap[name]) for name in ("view", "scope"))
        hints = f"Space  pause      Left Right  seek      , .  step      {view_key}  view      "
        hints += f"{scope_key}  scope      Esc  close"
        overlay.text(hints, _BAR_MARGIN + length, top + 41, 16, SOFT, align="right")

"""Plays a recording in the window, with pause and seek."""

from haptic_arcade.display.announcer import SPEECH_COMMANDS, Announcer
from haptic_arcade.display.commentary import line_up, result_words
from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.notices import draw_notice
from haptic_arcade.display.overlay import ACCENT, INK, SOFT
from haptic_arcade.display.playback import pose_at
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.sound import SoundMixer
from haptic_arcade.display.speaker import speakers
from haptic_arcade.display.speech import sentences
from haptic_arcade.games.scene import WHITE
from haptic_arcade.games.words import score_words
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import FRAME_HZ

SEEKS_S = {"arrow_left": -5.0, "arrow_right": 5.0, ",": -1 / FRAME_HZ, ".": 1 / FRAME_HZ}
BAR_HEIGHT = 52
_BAR_MARGIN = 20


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds, 1), 60)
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
        self._announcer = Announcer(preferences)
        screen.overlay.high_contrast = preferences.high_contrast
        self._view.set_contrast(is_high=preferences.high_contrast)

    def run(self) -> None:
        with speakers(self._sound), self._announcer.voice as voice:
            status = key_title(self._keymap["status"])
            keys = f"Space pauses, Left and Right seek, {status} says the status, and Esc closes."
            voice.say(sentences("Replay", line_up(self._recording.header), keys))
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
            self._announcer.voice.say_news(event.words)
        self._seek(self.time_s + elapsed_s)
        self.paused = self.time_s >= self._recording.duration_s
        if self.paused:
            self._announcer.voice.say_news(
                sentences("The end", result_words(self._recording.result))
            )

    def _position(self) -> str:
        return f"{self.time_s:.0f} of {self._recording.duration_s:.0f} seconds"

    def _speech_command(self, command: str) -> None:
        if command == "speech":
            self._announcer.switch_speech()
        elif command == "repeat":
            self._announcer.voice.repeat()
        else:
            scores = pose_at(self._view, self._recording, self.time_s)[-1].scores
            self._announcer.answer(sentences(score_words(scores), self._position()))

    def _read_window(self) -> None:
        window, overlay = self._screen.window, self._screen.overlay
        pointer = window.pointer and overlay.from_pixels(window.pointer)
        say = self._announcer.voice.say
        for name in [key.name for key in window.take_keys() if key.pressed]:
            if name in SEEKS_S:
                self._seek(self.time_s + SEEKS_S[name])
                say(self._position())
            elif name in ("home", "end"):
                self._seek(0.0 if name == "home" else self._recording.duration_s)
                say(self._position())
            elif name == "mouse1" and pointer and pointer[1] > overlay.height - BAR_HEIGHT:
                self._dragging = True
            elif name in ("space", "mouse1", self._keymap["pause"]):
                if self.time_s >= self._recording.duration_s:
                    self._seek(0.0)
                self.paused = not self.paused
                say(f"Paused at {self._position()}" if self.paused else "Playing")
            elif name == self._keymap["view"]:
                self._camera = self._view.camera_after(self._camera.name)
            elif name == self._keymap["scope"]:
                self._scope = not self._scope
            elif command := self._keymap.name_of(name, SPEECH_COMMANDS):
                self._speech_command(command)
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
        if caption := self._announcer.caption:
            draw_notice(overlay, [caption], 0, above=BAR_HEIGHT)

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

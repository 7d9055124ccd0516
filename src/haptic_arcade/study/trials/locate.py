"""An invisible marble rolls along a beam by itself, and stops. Where is it?"""

import math
import random

from msgspec import structs

from haptic_arcade.games.game import Game
from haptic_arcade.games.ghost_maze.board import HALF_RUN_M, MARBLE_RADIUS_M
from haptic_arcade.games.ghost_maze.cues import TOUCHES, WALL_EVENTS, hum
from haptic_arcade.games.ghost_maze.rules import LEVELLING_N, WEIGHT_N
from haptic_arcade.games.ghost_maze.settings import MazeSettings
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.terms import Action, Bot, Level, touch_of
from haptic_arcade.physics.checks import within
from haptic_arcade.study.trials.locate_bot import Guesser, Impressions
from haptic_arcade.study.trials.locate_look import MARKS, POINTER_Y_M, locate_scene
from haptic_arcade.study.trials.settings import LINGER_S, LocateSettings
from haptic_arcade.tracks import STILL

# Every roll is as long as every other, so that its length says nothing.
READY_S, ROLL_S = 1.0, 4.0
FULL_HUM_M_S = MazeSettings().drop_speed
POINTER_M_S = 0.4


class Locate(Game[LocateSettings]):
    name = "locate-trial"
    title = "Locate trial"
    settings_type = LocateSettings
    players = 1
    tick_hz = 125
    actions = (Action("answer", "Answer", "space", "a", by_hand=True, other_key="enter"),)

    def build(self) -> None:
        self.marble = self.world.add_ball((0, MARBLE_RADIUS_M), radius_m=MARBLE_RADIUS_M, layers=0)
        self.pointer = self.world.add_disc((0, POINTER_Y_M), radius_m=0.01, mass_kg=0.1, layers=0)
        hand = self.add_player(self.pointer, half_m=(HALF_RUN_M,))
        self.hands[0] = hand, structs.replace(self.hands[0][1], stick_m_s=POINTER_M_S)
        self.touches = {name: TOUCHES[name] for name in WALL_EVENTS if self.settings.cues}
        self.marble.hidden = self.settings.shown == "never"
        self._impressions = Impressions()
        self._lap = self._place(0.0)
        self._said_mark = 0
        self._is_rolling = False
        self._hum_from_s, self._asked_s = 0.0, math.inf
        self.readouts["banner"] = "READY"

    def scene(self) -> Scene:
        return locate_scene(self.marble.index, self.pointer.index)

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        return Guesser(self._impressions, self.hands[0][1], level, chance, 1 / self.tick_hz)

    def on_tick(self) -> None:
        now_s = self.world.time_s
        if self.finished or now_s < READY_S:
            return
        if now_s < READY_S + ROLL_S:
            self._roll(now_s)
        elif self._is_rolling:
            self._stop(now_s)
        elif now_s >= self._asked_s + self.settings.limit_s:
            self.emit("time-up", 0)
            self._end("OUT OF TIME")
        elif self._mark != self._said_mark:
            self._say_mark("mark")

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        if pressed and self._asked_s < math.inf and not self.finished:
            self.race_s = round(self.world.time_s - self._asked_s, 3)
            self.emit("answer", 0, (self._pointed_m, POINTER_Y_M, 0))
            self._end("")

    @property
    def _pointed_m(self) -> float:
        return within(self.pointer.position[0], HALF_RUN_M)

    @property
    def _mark(self) -> int:
        return round((1 + self._pointed_m / HALF_RUN_M) * MARKS / 2)

    def _say_mark(self, event: str, lead_in: str = "") -> None:
        """So that it can be answered without sight."""
        self._said_mark = self._mark
        self.emit(event, 0, self.pointer.position, words=f"{lead_in}{self._mark}")

    def _place(self, rolled_s: float) -> int:
        """Put the marble on its path, which folds at each wall. Give the number of the fold."""
        settings = self.settings
        straight_m = settings.target_m + settings.velocity_m_s * (rolled_s - ROLL_S)
        lap = round(straight_m / (2 * HALF_RUN_M))
        x = (straight_m - 2 * HALF_RUN_M * lap) * (-1 if lap % 2 else 1)
        self.marble.position = (x, MARBLE_RADIUS_M)
        return lap

    def _roll(self, now_s: float) -> None:
        settings, impressions = self.settings, self._impressions
        if not self._is_rolling:
            self._is_rolling, self.readouts["banner"] = True, ""
            self.emit("go", 0)
        lap, self._lap = self._lap, self._place(now_s - READY_S)
        x = self.marble.position[0]
        self.marble.hidden |= settings.shown == "at first" and now_s > READY_S + ROLL_S / 2
        if lap != self._lap:
            self.emit(wall := WALL_EVENTS[x > 0], 0, self.marble.position)
            if settings.cues or settings.sound:
                impressions.wall, impressions.since_wall_s = (1 if x > 0 else -1), 0.0
            if knock := touch_of(self.touches, wall).own:
                self._hum_from_s = now_s + knock.duration_s
        is_humming = settings.cues and now_s >= self._hum_from_s
        self.hums[0] = hum(x, settings.velocity_m_s, FULL_HUM_M_S) if is_humming else STILL
        impressions.hum = self.hums[0]
        if settings.weight:
            pull_n = (WEIGHT_N * x - LEVELLING_N * self._pointed_m) / HALF_RUN_M
            self.hands[0][0].push((pull_n, 0.0))

    def _stop(self, now_s: float) -> None:
        self._place(ROLL_S)
        self._is_rolling, self.hums[0] = False, STILL
        self.hands[0][0].push((0.0, 0.0))
        if self.settings.shown == "always":
            self.finish(None)
            return
        self._asked_s, self._impressions.is_asked = now_s, True
        self.readouts["banner"] = "WHERE IS IT?"
        self._say_mark("ask", "Where is it? You are at ")

    def _end(self, banner: str) -> None:
        is_revealed = self.settings.shown != "never"
        self.marble.hidden, self.readouts["banner"] = not is_revealed, banner
        self.finish(None, linger_s=LINGER_S * (1.5 if is_revealed else 0.5))

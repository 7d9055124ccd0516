"""The countdown, the holes, the taps and the clock."""

import math
import random

from haptic_arcade.games.game import Game
from haptic_arcade.games.ghost_maze.board import (
    FASTEST_FALL_M_S,
    HALF_HOLE_M,
    HALF_RUN_M,
    HALF_SLIDE_M,
    LEVEL_PITCH_M,
    MARBLE_RADIUS_M,
    TILT_RAD,
    Board,
)
from haptic_arcade.games.ghost_maze.bots import MazeBot, Senses
from haptic_arcade.games.ghost_maze.cues import HUMS, MEANINGS, TOUCHES, WALL_EVENTS, hum
from haptic_arcade.games.ghost_maze.look import REACTIONS, maze_scene
from haptic_arcade.games.ghost_maze.settings import MazeSettings
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.terms import Aim, Bot, Level, Touch
from haptic_arcade.phrases import counted
from haptic_arcade.physics import Contact
from haptic_arcade.physics.checks import within
from haptic_arcade.tracks import STILL

COUNTDOWN_S = 3.0
LONGEST_RACE_S = 600.0
CELEBRATION_S = 2.8
BANNER_S = 1.0
# A wall taps again only when the marble has been this far from it. Its own rebounds stay closer.
REARM_M = 0.03
HARDEST_KNOCK_M_S = 0.8
# A force device feels the marble's weight on the beam, and a spring back to level.
WEIGHT_N = 0.7
LEVELLING_N = 1.0
# The guide points to the hole from where the marble will be this much later, and so brakes it.
FORESIGHT_S = 0.9
# Well inside the hole, or a marble could rest beside it and count as lined up.
GUIDED_WITHIN_M = 0.75 * HALF_HOLE_M


class GhostMaze(Game[MazeSettings]):
    name = "ghost-maze"
    title = "Ghost Maze"
    blurb = "Tilt a marble down the beams. Then it vanishes, and you feel your way."
    help_lines = (
        "Roll the marble over each hole slowly enough to drop, against the clock.",
        "The hum leans toward the marble's side, and grows with its speed.",
        "A long knock is the left wall, and a short one the right. Two thuds are a drop. "
        "A flutter means that it passed over the hole too fast.",
    )
    settings_type = MazeSettings
    players = 1
    touches, reactions = TOUCHES, REACTIONS
    meanings, hum_meanings = MEANINGS, HUMS
    tick_hz = 125

    def build(self) -> None:
        self.board = board = Board(self.world, self.settings.levels, self.random)
        self.marble = board.marble
        self.hands.append((self.world.add_hand(board.knob), board.reach))
        self.touches = TOUCHES if self.settings.cues else {}
        self.pointer_to_level = self.world.add_ball((0, board.beam_y(0)), radius_m=1, layers=0)
        self.level = 0
        self._senses = Senses()
        self._wall_armed = True
        self._last_x = 0.0
        self._started_s = math.inf
        self._hum_from_s = self._banner_until_s = 0.0
        self.marble.confine(moves="")
        self._show_level()
        self.readouts["clock"] = "0.0"

    @classmethod
    def course(cls, settings: MazeSettings) -> str:
        levels = f"{settings.levels} level{'s' * (settings.levels > 1)}"
        ghostly = settings.is_ghostly(settings.levels - 1)
        ghost = f"ghost from {settings.ghost_level}" if ghostly else "no ghost"
        cues = "" if settings.cues else ", no cues"
        return f"{levels}, {ghost}, {settings.drop_speed:g} m/s{cues}"

    def scene(self) -> Scene:
        return maze_scene(self.board, self.settings, self.pointer_to_level.index)

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        holes_m, tick_s = self.board.holes_m, self.pace / self.tick_hz
        drop_m_s = self.settings.drop_speed
        return MazeBot(self._senses, holes_m, drop_m_s, self.board.reach, level, chance, tick_s)

    def aim(self, player: int) -> Aim | None:
        if self.world.time_s < self._started_s:
            return None
        hole_m = self.board.holes_m[self.level]
        x, speed_m_s = self.marble.position[0], self.marble.velocity[0]
        in_s = (hole_m - x) / (speed_m_s * self.pace) if (hole_m - x) * speed_m_s > 0 else math.inf
        return Aim((hole_m, 0), GUIDED_WITHIN_M, in_s, origin=(x + speed_m_s * FORESIGHT_S, 0))

    def status(self, player: int) -> str:
        """It never says where the marble is, since that is the game."""
        if self.race_s is not None:
            return f"You made it in {self.race_s:.2f} seconds."
        race_s = max(self.world.time_s - self._started_s, 0.0)
        level = f"Level {self.level + 1} of {self.settings.levels}."
        return f"{level} {counted(round(race_s), 'second')}. {self._hole_words()}"

    def on_tick(self) -> None:
        board, now_s = self.board, self.world.time_s
        slid = board.knob.position[0] / HALF_SLIDE_M
        board.tilt(slid * TILT_RAD)
        x, y, _ = self.marble.position
        self.hands[0][0].push((WEIGHT_N * x / HALF_RUN_M - LEVELLING_N * slid, 0.0))
        if now_s < self._started_s:
            self._count_down(COUNTDOWN_S - now_s)
            return
        if self.finished:
            return
        speed_m_s = self.marble.velocity[0]
        humming = self.settings.cues and now_s >= self._hum_from_s
        self.hums[0] = hum(x, speed_m_s, self.settings.drop_speed) if humming else STILL
        if abs(x) < HALF_RUN_M - REARM_M:
            self._wall_armed = True
        if y < board.beam_y(self.level) + MARBLE_RADIUS_M + LEVEL_PITCH_M / 4:
            self._roll(x, speed_m_s, now_s)
        self._last_x = x

        senses = self._senses
        senses.tilt_rad, senses.hum = board.tilt_rad, self.hums[0] if humming else None
        senses.sight = None if self.marble.hidden else (self.level, x, speed_m_s)
        if not self.finished:
            self._run_clock(now_s)

    def on_contact(self, contact: Contact) -> None:
        if contact.began and self._wall_armed and not self.finished:
            self._wall_armed = False
            knock = math.sqrt(min(contact.speed_m_s / HARDEST_KNOCK_M_S, 1.0))
            self._signal(WALL_EVENTS[self.board.walls.index(contact.second)], 0.75 + 0.25 * knock)

    def _count_down(self, left_s: float) -> None:
        if left_s > 0:
            count = str(math.ceil(left_s))
            if count != self.readouts.get("banner"):
                self.readouts.update(banner=count, advice="KEEP IT LEVEL")
                self.emit("count", words=count)
            return
        self._started_s, self._senses.started = self.world.time_s, True
        self.marble.confine(moves="xy", spins="z")
        self.marble.hidden = self.settings.is_ghostly(0)
        self.readouts["advice"] = ""
        self._announce("GO!")
        self._signal("go", words=f"Go! {self._hole_words()}")

    def _roll(self, x: float, speed_m_s: float, now_s: float) -> None:
        hole_m = self.board.holes_m[self.level]
        if abs(x - hole_m) <= HALF_HOLE_M and abs(speed_m_s) < self.settings.drop_speed:
            self._drop(speed_m_s, now_s)
        elif any(self._last_x * way < hole_m * way + HALF_HOLE_M <= x * way for way in (-1, 1)):
            self._signal("too-fast", words="Too fast.")

    def _drop(self, speed_m_s: float, now_s: float) -> None:
        self.level += 1
        is_last = self.level == self.settings.levels
        self._signal(
            "drop", words="" if is_last else f"Level {self.level + 1}. {self._hole_words()}"
        )
        self.scores[0] = self.level
        self.board.beam.position = self.pointer_to_level.position = (
            0,
            self.board.beam_y(self.level),
        )
        speed_m_s = within(speed_m_s, FASTEST_FALL_M_S)
        self.marble.velocity = (speed_m_s, 0)
        self.marble.spin_rad_s = (0, 0, -speed_m_s / MARBLE_RADIUS_M)
        if is_last:
            self.race_s = round(now_s - self._started_s, 3)
            self.readouts.update(clock=f"{self.race_s:.2f}", level="")
            self._end("YOU MADE IT!", winner=0)
            self.emit("finish", 0, self.marble.position, words=self.status(0))
            return
        self._show_level()
        if self.settings.is_ghostly(self.level) and not self.marble.hidden:
            self.marble.hidden = True
            self.readouts["advice"] = "FEEL YOUR WAY"
            self._banner_until_s = now_s + 2 * BANNER_S
            self.emit("vanish", 0, self.marble.position, words="Invisible.")

    def _run_clock(self, now_s: float) -> None:
        race_s = now_s - self._started_s
        self.readouts["clock"] = f"{race_s:.1f}"
        if now_s >= self._banner_until_s:
            self._banner_until_s = math.inf
            self.readouts.update(banner="", advice="")
        if race_s >= LONGEST_RACE_S:
            self._end("OUT OF TIME", winner=None)
            self.emit("time-up", 0, words="Out of time.")

    def _end(self, banner: str, winner: int | None) -> None:
        self.marble.hidden = False
        self.hums[0] = STILL
        self._senses.started = False
        self.readouts.update(banner=banner, advice="")
        self.finish(winner, linger_s=CELEBRATION_S)

    def _signal(self, name: str, strength: float = 1.0, words: str = "") -> None:
        """Emit an event that is felt, and hush the hum for as long as its cue lasts."""
        self.emit(name, 0, self.marble.position, strength, words)
        if isinstance(touch := self.touches.get(name), Touch) and touch.own:
            self.hums[0] = STILL
            self._hum_from_s = self.world.time_s + touch.own.duration_s
            self._senses.taps.append(name)

    def _announce(self, banner: str) -> None:
        self.readouts["banner"] = banner
        self._banner_until_s = self.world.time_s + BANNER_S / 2

    def _hole_words(self) -> str:
        """What a player who can see knows: the side of the last hole that this one is on."""
        last_m, hole_m = [0.0, *self.board.holes_m][self.level : self.level + 2]
        return f"Hole {'right' if hole_m > last_m else 'left'}."

    def _show_level(self) -> None:
        self.readouts["level"] = f"LEVEL {self.level + 1} OF {self.settings.levels}"

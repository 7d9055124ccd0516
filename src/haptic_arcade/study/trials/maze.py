"""The ghost maze with set holes and a time limit."""

import random
from typing import Any

from haptic_arcade.games.ghost_maze.rules import COUNTDOWN_S, GhostMaze
from haptic_arcade.games.terms import Bot, Level
from haptic_arcade.study.trials.maze_bot import Searcher
from haptic_arcade.study.trials.settings import LINGER_S, MazeTrialSettings


class MazeTrial(GhostMaze):
    name = "maze-trial"
    title = "Maze trial"
    settings_type = MazeTrialSettings
    settings: MazeTrialSettings

    def build(self) -> None:
        super().build()
        self.board.holes_m[:] = map(float, self.settings.holes_m.split())

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        settings, board = self.settings, self.board
        holes_m = board.holes_m if settings.picture else None
        tick_s, drop_m_s = 1 / self.tick_hz, settings.drop_speed
        return Searcher(self._senses, holes_m, drop_m_s, board.reach, level, chance, tick_s)

    def on_tick(self) -> None:
        super().on_tick()
        if not self.settings.cues:
            self.hands[0][0].push((0.0, 0.0))
        if not self.finished and self.world.time_s >= COUNTDOWN_S + self.settings.limit_s:
            self._end("OUT OF TIME", winner=None)
            self.emit("time-up", 0)

    def emit(self, name: str, player: int | None = None, *rest: Any, **named: Any) -> None:
        super().emit(name, player, *rest, **named)
        # What a bot does not feel, it may still hear. With the picture on it sees each drop.
        settings = self.settings
        is_noticed = settings.sound or (settings.picture and name == "drop")
        if is_noticed and not settings.cues:
            self._senses.taps.append(name)

    def finish(self, winner: int | None, linger_s: float = 0.0) -> None:
        super().finish(winner, LINGER_S)

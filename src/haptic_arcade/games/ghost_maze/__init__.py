"""The ghost maze: tilt a marble down through stacked beams, at last by feel alone."""

from haptic_arcade.games.ghost_maze.rules import GhostMaze

GAME = GhostMaze

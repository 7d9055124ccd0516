"""Table shuffleboard: grip a puck, feel its weight, and slide it down the wax."""

from haptic_arcade.games.shuffleboard.rules import Shuffleboard

GAME = Shuffleboard

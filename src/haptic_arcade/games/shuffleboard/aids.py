"""What moves only to help the player see: the camera, the line of aim and the reach of a swing."""

import math

from haptic_arcade.games.shuffleboard.table import HALF_LENGTH_M, PEN_END_M
from haptic_arcade.physics import World

REST_Y = -HALF_LENGTH_M + 0.42
LAST_Y = HALF_LENGTH_M - 0.55
# As it nears the far end, the player's camera rises and looks down, to show the pucks apart.
DIP_RAD = math.radians(22)
FOLLOW_PER_S = 5.0
# The share of a change in the camera's speed that it makes in one tick.
EASING = 0.16
SHORTEST_SHOWN_M = 0.3


class Aids:
    def __init__(self, world: World) -> None:
        self.bodies = [world.add_ball((0, REST_Y), radius_m=0.01, layers=0) for _ in range(4)]
        self.dolly, self.crane, self.line, self.bar = self.bodies
        self.watched_y = REST_Y
        self._speed_m_s = 0.0

    def take_over(self) -> None:
        """Go on from where another machine has left the camera."""
        self._speed_m_s = self.dolly.velocity[1]

    def move_camera(self) -> None:
        y = self.dolly.position[1]
        wanted_m_s = FOLLOW_PER_S * (min(max(self.watched_y, REST_Y), LAST_Y) - y)
        # Rounded, so that it comes to rest, and then costs nothing.
        speed_m_s = round(self._speed_m_s + EASING * (wanted_m_s - self._speed_m_s), 3)
        if abs(speed_m_s) + abs(wanted_m_s) < 0.01:
            speed_m_s = 0.0
        if speed_m_s != self._speed_m_s:
            self._speed_m_s = speed_m_s
            self.dolly.velocity = self.crane.velocity = (0, speed_m_s)
            self.crane.spin_rad_s = (-DIP_RAD * speed_m_s / (LAST_Y - REST_Y), 0, 0)

    def show_aim(self, x: float, slide_m: float) -> None:
        """The bar is where the puck would stop if it were let go now."""
        self.line.hidden = False
        self.line.position = (x, 0)
        self.bar.hidden = not SHORTEST_SHOWN_M < slide_m < HALF_LENGTH_M - PEN_END_M
        self.bar.position = (0, min(PEN_END_M + slide_m, HALF_LENGTH_M))

    def hide_aim(self) -> None:
        self.line.hidden = self.bar.hidden = True

"""A mouse flick, as a window at some frame rate would report it."""

import math

from haptic_arcade.games.shuffleboard.table import HALF_LENGTH_M
from haptic_arcade.physics import EARTH_M_S2
from support.matches import Played

WINDOW_PIXELS = 720
EXCHANGE_S = 0.004
BEGINS_S = 0.5


def flick(table, fps, seconds, peak_per_s, release=0.5, phase=0.0, slant=0.0):
    """Grip, make a minimum-jerk flick, and let go at a share of it.

    The pointer is in whole pixels. It and the button are seen once a frame, and are handed to the
    match every 4 ms. `peak_per_s` is in heights of the window.
    """
    start_s, frame, down = table.time_s, 0, False
    while (now_s := table.time_s - start_s) < BEGINS_S + seconds + 0.4:
        while (seen_s := (frame + phase) / fps) <= now_s:
            frame += 1
            done = min(max((seen_s - BEGINS_S) / seconds, 0), 1)
            moved = peak_per_s * seconds / 1.875 * done**3 * (10 - 15 * done + 6 * done**2)
            x, y = (round(part * WINDOW_PIXELS) / WINDOW_PIXELS for part in (slant * moved, moved))
            if down != (0.2 < seen_s < BEGINS_S + release * seconds):
                down = not down
                table.match.act(0, "grip", down)
            at = (x, y + 0.1 - HALF_LENGTH_M, 0)
            table.seat.pointer.point(at, start_s + seen_s, now_s - seen_s)
        table.play(EXCHANGE_S)


def thrown(*arguments, seat="mouse", **settings):
    """The speed that the puck was given, and how far from the back it would stop if it could."""
    table = Played("shuffleboard", seat, **settings)
    flick(table, *arguments)
    throw, braking_m_s2 = table.game.throw, table.game.settings.friction * EARTH_M_S2
    speed_m_s = math.sqrt(2 * braking_m_s2 * throw.slide_of(throw.flicks))
    left_m = throw.puck.velocity[1] ** 2 / (2 * braking_m_s2)
    return speed_m_s, HALF_LENGTH_M + throw.puck.position[1] + left_m

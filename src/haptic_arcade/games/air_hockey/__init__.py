"""Air hockey, with flat mallets on a line (Classic) or round ones on the plane (Table)."""

from haptic_arcade.games.air_hockey.rules import AirHockey

GAME = AirHockey

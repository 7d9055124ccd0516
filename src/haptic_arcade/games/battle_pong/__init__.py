"""Battle Pong: keep the ball off your floor, under fire."""

from haptic_arcade.games.battle_pong.rules import BattlePong

GAME = BattlePong

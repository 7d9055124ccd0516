"""Tokens that the puck collects. Each spoils the feel of the other player's mallet for a while."""

import math
import random
from dataclasses import replace
from typing import Annotated, NamedTuple

from msgspec import Meta

from haptic_arcade.games.air_hockey import rink as table
from haptic_arcade.games.air_hockey.rink import Rink
from haptic_arcade.games.scene import Color
from haptic_arcade.games.sharing import State
from haptic_arcade.physics import Body, Feel, Hand, World

TOKEN_RADIUS_M = 0.08
LASTS_S = 8.0
TOKEN_STAYS_S = 12.0
BETWEEN_TOKENS_S = (6.0, 12.0)


class Handicap(NamedTuple):
    """Each changes how the mallet moves as well as its force, so that a mouse feels it too."""

    title: str
    color: Color
    feel: Feel
    top_m_s: float = table.MALLET_TOP_M_S
    scale: float = 1.0


NORMAL = Handicap("", (1.0, 1.0, 1.0), table.TABLE_FEEL)
HANDICAPS = (
    Handicap("SYRUP", (0.4, 1.0, 0.3), replace(table.TABLE_FEEL, damping_n_s_m=4.0), top_m_s=1.0),
    Handicap("HEAVY", (1.0, 0.55, 0.1), replace(table.TABLE_FEEL, mass_kg=1.5), top_m_s=2.5),
    Handicap("NARROW", (1.0, 0.95, 0.95), replace(table.TABLE_FEEL, recoil=0.5), scale=0.6),
)
_ALL = (NORMAL, *HANDICAPS)
_Kind = Annotated[int, Meta(ge=0, lt=len(_ALL))]
_Tenths = Annotated[int, Meta(ge=0, le=1000)]


class PowerUpState(State):
    """Times are what is left, in tenths of a second."""

    handicaps: tuple[_Kind, _Kind]
    lasts: tuple[_Tenths, _Tenths]
    change_in: _Tenths


class PowerUps:
    def __init__(self, world: World, rink: Rink, hands: list[Hand], chance: random.Random) -> None:
        self._world, self._rink, self._hands, self._chance = world, rink, hands, chance
        self.tokens: dict[Body, Handicap] = {}
        for handicap in HANDICAPS:
            token = world.add_disc(
                (0, 0), radius_m=TOKEN_RADIUS_M, sensor=True, layers=table.PUCK_LAYER
            )
            token.enabled = False
            self.tokens[token] = handicap
        self.handicaps = [NORMAL, NORMAL]
        self.ends_s = [math.inf, math.inf]
        self._shown: Body | None = None
        self._change_s = chance.uniform(*BETWEEN_TOKENS_S)

    def tick(self, now_s: float) -> Body | None:
        """End what has run out. Return a token if one has just appeared."""
        for player in (0, 1):
            if now_s >= self.ends_s[player]:
                self.impose(player, NORMAL)
        if now_s < self._change_s:
            return None
        if self._shown is not None:
            self._hide(self._shown)
            return None
        self._shown = token = self._chance.choice(list(self.tokens))
        token.position = (self._chance.uniform(-0.36, 0.36), self._chance.uniform(-0.12, 0.12))
        token.enabled = True
        self._change_s = now_s + TOKEN_STAYS_S
        return token

    def collect(self, token: Body, victim: int) -> None:
        self._hide(token)
        self.impose(victim, self.tokens[token])

    def impose(self, player: int, handicap: Handicap) -> None:
        self.handicaps[player] = handicap
        self.ends_s[player] = math.inf if handicap is NORMAL else self._world.time_s + LASTS_S
        self._hands[player].feel = handicap.feel
        mallet = self._rink.mallets[player]
        mallet.max_speed_m_s, mallet.scale = handicap.top_m_s, handicap.scale

    def state(self) -> PowerUpState:
        now_s = self._world.time_s
        first, second, change = (
            round(10 * min(max(at_s - now_s, 0), 100)) for at_s in (*self.ends_s, self._change_s)
        )
        kinds = _ALL.index(self.handicaps[0]), _ALL.index(self.handicaps[1])
        return PowerUpState(kinds, (first, second), change)

    def restore(self, state: PowerUpState) -> None:
        """The tokens themselves are already in place."""
        now_s = self._world.time_s
        for player, kind in enumerate(state.handicaps):
            if _ALL[kind] is not self.handicaps[player]:
                self.impose(player, _ALL[kind])
            if kind:
                self.ends_s[player] = now_s + state.lasts[player] / 10
        self._change_s = now_s + state.change_in / 10
        self._shown = next((token for token in self.tokens if token.enabled), None)

    def _hide(self, token: Body) -> None:
        token.enabled = False
        self._shown = None
        self._change_s = self._world.time_s + self._chance.uniform(*BETWEEN_TOKENS_S)

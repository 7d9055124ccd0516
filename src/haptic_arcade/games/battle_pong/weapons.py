"""A player's rocket and mine. Whether either does harm is for its victim to say."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import (
    CEILING_M,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PLAYER_HEIGHT_M,
    TICK_HZ,
)
from haptic_arcade.games.battle_pong.cues import FIRE_HUM
from haptic_arcade.games.battle_pong.status import MINES, Mine
from haptic_arcade.games.battle_pong.strokes import turn_between
from haptic_arcade.games.battle_pong.walker import BODY_RADIUS_M
from haptic_arcade.games.words import who
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, add, length, scaled, subtract
from haptic_arcade.tracks import STILL

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter
    from haptic_arcade.games.battle_pong.rules import BattlePong

ROCKET_COST, MINE_COST = 5, 10
ROCKET_M_S = 15.0
ROCKET_RADIUS_M = 0.15
RELOAD_S = 2
# No firing from nearer the centre line than this.
NO_FIRE_M = 1.5
CHEST: Vec3 = (0.0, 0.0, 1.1)
# With the assist, a shot this near the enemy goes straight at them.
SNAP_RAD = math.radians(6)
RECOIL_N, IMPACT_N, BLAST_N = 2.6, 3.2, 3.2

ARMING_S = 2
TRIP_M = 0.8
FIRE_RADIUS_M = 1.1
FIRE_S, FIRE_COST_PER_S = 4, 2
FIRE_HEIGHT_M = 0.7
RUMBLE_N = 1.3


class Gun:
    def __init__(self, game: BattlePong, owner: Fighter) -> None:
        self._game, self._owner = game, owner
        self.rocket = game.world.add_ball(ZERO, radius_m=ROCKET_RADIUS_M, layers=0)
        self.rocket.enabled = False

    @property
    def is_in_range(self) -> bool:
        """Its owner stands where firing is allowed."""
        walker = self._owner.walker
        return -walker.forward * walker.body.position[1] >= NO_FIRE_M

    @property
    def is_flying(self) -> bool:
        owner = self._owner
        spent = owner.enemy is not None and owner.enemy.status.struck_by_shot == owner.status.shots
        return self.rocket.enabled and not spent

    def fire(self) -> None:
        owner, rocket = self._owner, self.rocket
        muzzle, heading = owner.paddle.body.position, owner.paddle.facing
        if owner.status.reload_ticks or not self.is_in_range:
            words = "Reloading." if owner.status.reload_ticks else "Step back to fire."
            self._game.emit("refused", owner.player, muzzle, words=words)
            return
        if owner.is_assisted and owner.enemy is not None:
            to_enemy = subtract(add(owner.enemy.walker.body.position, CHEST), muzzle)
            if 0 < length(turn_between(heading, to_enemy)) < SNAP_RAD:
                heading = scaled(to_enemy, 1 / length(to_enemy))
        owner.status.shots += 1
        owner.status.reload_ticks = RELOAD_S * TICK_HZ
        rocket.position, rocket.velocity = muzzle, scaled(heading, ROCKET_M_S * self._game.pace)
        rocket.orientation = owner.paddle.body.orientation
        rocket.enabled = True
        owner.paddle.hand.kick(scaled(heading, -RECOIL_N))
        self._game.emit("fire", owner.player, muzzle)

    def tick(self) -> None:
        owner = self._owner
        if owner.status.reload_ticks:
            owner.status.reload_ticks -= 1
            if not owner.status.reload_ticks:
                self._game.emit("reload", owner.player, owner.paddle.body.position)
        if not self.rocket.enabled:
            return
        x, y, z = at = self.rocket.position
        far_m = 0.0 if self._game.is_solo else HALF_LENGTH_M
        inside = abs(x) < HALF_WIDTH_M and -HALF_LENGTH_M < y < far_m and 0 < z < CEILING_M
        if self.is_flying and not inside:
            self._game.emit("burst", owner.player, at)
        self.rocket.enabled = inside and self.is_flying

    def strike(self, victim: Fighter) -> None:
        if not self.is_flying:
            return
        at = self.rocket.position
        x, y, z = subtract(at, victim.walker.at)
        if (
            math.hypot(x, y) < BODY_RADIUS_M + ROCKET_RADIUS_M
            and -ROCKET_RADIUS_M < z < PLAYER_HEIGHT_M + ROCKET_RADIUS_M
        ):
            victim.status.struck_by_shot = self._owner.status.shots
            velocity = self.rocket.velocity
            victim.paddle.hand.kick(scaled(velocity, IMPACT_N / (length(velocity) or 1.0)))
            self._game.hurt(victim.player, ROCKET_COST, "shot", at, "Rocket!")


class Mines:
    def __init__(self, game: BattlePong, owner: Fighter) -> None:
        self._game, self._owner = game, owner
        self.mine, self.fire = (game.world.add_ball(ZERO, radius_m=0.1, layers=0) for _ in range(2))
        """The fire is the one that this player has set off."""
        self._burned_ticks = 0

    @property
    def is_laid(self) -> bool:
        laid, enemy = self._owner.status.laid, self._owner.enemy
        return laid is not None and (enemy is None or laid not in enemy.status.sprung)

    def choose(self, kind: Mine) -> None:
        owner = self._owner
        if has_it := kind in owner.status.mines_left:
            owner.status.chosen = kind
        name, words = (
            ("choose", f"{kind.capitalize()} mine.") if has_it else ("refused", "Used up.")
        )
        self._game.emit(name, owner.player, owner.walker.at, words=words)

    def choose_next(self) -> None:
        self.choose(self._next() or MINES[0])

    def lay(self) -> None:
        owner, status = self._owner, self._owner.status
        x, y, _ = owner.walker.at
        if self.is_laid or status.chosen is None:
            words = "One is laid already." if self.is_laid else "No mines left."
            self._game.emit("refused", owner.player, (x, y, 0.0), words=words)
            return
        status.laid, status.arming_ticks = status.chosen, ARMING_S * TICK_HZ
        status.mines_left = tuple(kind for kind in status.mines_left if kind != status.laid)
        status.chosen = self._next()
        self.mine.position = (x, y)
        self._game.emit(
            "lay", owner.player, (x, y, 0.0), words=f"Mine laid by {who(owner.player)}."
        )

    def detonate(self) -> None:
        name, words = (
            ("detonate", "Mine cleared.") if self.is_laid else ("refused", "None is laid.")
        )
        self._owner.status.laid = None
        self._game.emit(name, self._owner.player, self.mine.position, words=words)

    def tick(self) -> None:
        owner, status = self._owner, self._owner.status
        if status.arming_ticks:
            status.arming_ticks -= 1
            if not status.arming_ticks and self.is_laid:
                self._game.emit("armed", owner.player, self.mine.position)
        in_fire = False
        if status.fire_ticks:
            status.fire_ticks -= 1
            x, y, z = subtract(owner.walker.at, self.fire.position)
            in_fire = math.hypot(x, y) < FIRE_RADIUS_M and z < FIRE_HEIGHT_M
        if in_fire or self._burned_ticks:
            self._burn(in_fire)

    def strike(self, victim: Fighter) -> None:
        kind = self._owner.status.laid
        if kind is None or self._owner.status.arming_ticks or not self.is_laid:
            return
        at = self.mine.position
        x, y, _ = subtract(victim.walker.at, at)
        if math.hypot(x, y) < TRIP_M and victim.walker.is_grounded:
            victim.status.sprung += (kind,)
            victim.status.fire_ticks, victim.mines.fire.position = FIRE_S * TICK_HZ, at
            away = (x, y, TRIP_M)
            victim.paddle.hand.kick(scaled(away, BLAST_N / length(away)))
            victim.attacks.begin(kind)
            self._game.hurt(victim.player, MINE_COST, "blast", at, f"{kind.capitalize()} mine!")

    def _burn(self, in_fire: bool) -> None:
        game, owner = self._game, self._owner
        self._burned_ticks = self._burned_ticks + 1 if in_fire else 0
        game.hums[owner.player] = FIRE_HUM.levels if in_fire else STILL
        # The blast's own kick is left to die away first.
        if self._burned_ticks > TICK_HZ // 8:
            shake = game.random.uniform
            swing = RUMBLE_N * (-1) ** self._burned_ticks
            owner.paddle.hand.kick((swing * shake(0, 1), swing * shake(-1, 1), swing))
        if in_fire and self._burned_ticks % (TICK_HZ // FIRE_COST_PER_S) == 0:
            game.hurt(owner.player, 1, "burn", self.fire.position)

    def _next(self) -> Mine | None:
        status = self._owner.status
        start = MINES.index(status.chosen) + 1 if status.chosen else 0
        order = MINES[start:] + MINES[:start]
        return next((kind for kind in order if kind in status.mines_left), None)

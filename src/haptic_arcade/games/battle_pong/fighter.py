"""One player: a body, a paddle, weapons, and whatever has been done to them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import TICK_S
from haptic_arcade.games.battle_pong.assist import CATCH_M, Assist
from haptic_arcade.games.battle_pong.attacks import Attacks
from haptic_arcade.games.battle_pong.paddle import PLAIN_FACE, SPIN_FACE, Paddle
from haptic_arcade.games.battle_pong.status import MINES, Status
from haptic_arcade.games.battle_pong.strokes import turn_between
from haptic_arcade.games.battle_pong.walker import Walker
from haptic_arcade.games.battle_pong.weapons import Gun, Mines
from haptic_arcade.physics import Body, Vec3
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import ZERO, add, along, scaled, subtract
from haptic_arcade.tracks import STILL

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.rules import BattlePong

# With fewer than three axes, the paddle leans back by this much, and the swing key thrusts it.
LOFT_RAD = math.radians(14)
THRUST_M, THRUST_S = 0.75, 0.16
# The share of a shift that is left after a tick with no reason for it.
SETTLING = 0.75
# An attack also shrinks the assist's catch.
ATTACKED_CATCH = 0.7


class Fighter:
    def __init__(self, game: BattlePong, player: int) -> None:
        self._game, self.player = game, player
        self.enemy: Fighter | None = None
        self.status = Status(wants_gravity=game.settings.gravity)
        self.walker = Walker(game.world, player)
        self.paddle = Paddle(game.world, self.walker)
        self.gun, self.mines, self.attacks = Gun(game, self), Mines(game, self), Attacks(self)
        axes = game.hand_axes[player]
        self.has_pose = axes == 3
        self.is_assisted = {"auto": not self.has_pose, "on": True}.get(game.settings.assist, False)
        self.assist = Assist(game.world, self.walker, self.paddle, game.random, has_height=axes > 1)
        self._loft = ZERO if self.has_pose else (self.walker.forward * LOFT_RAD, 0.0, 0.0)
        self._swung_s = -math.inf
        self._lunge = ZERO

    @property
    def bodies(self) -> list[Body]:
        mines = self.mines
        return [self.paddle.body, self.walker.body, self.gun.rocket, mines.mine, mines.fire]

    def reset(self) -> None:
        self.attacks.end()
        self.status = Status(wants_gravity=self.status.wants_gravity)
        self._game.hums[self.player] = STILL
        self.gun.rocket.enabled = False
        self.walker.stand_at(self.walker.start)
        self.paddle.rejoin()
        self.paddle.body.coat(PLAIN_FACE)
        self.assist.rest()

    def act(self, name: str) -> None:
        status, game = self.status, self._game
        match name:
            case "jump" if self.walker.jump():
                game.emit("jump", self.player, self.walker.at)
            case "gun":
                status.has_gun = not status.has_gun
                self.paddle.make_solid(False)
                words = "Gun." if status.has_gun else "Paddle."
                game.emit("switch", self.player, self.paddle.body.position, words=words)
            case "use" | "swing" if status.has_gun:
                self.gun.fire()
            case "use":
                status.has_spin = not status.has_spin
                self.paddle.body.coat(SPIN_FACE if status.has_spin else PLAIN_FACE)
                words = "Spin on." if status.has_spin else "Spin off."
                game.emit("switch", self.player, self.paddle.body.position, words=words)
            case "swing" if game.world.time_s - self._swung_s > 2 * THRUST_S:
                self._swung_s = game.world.time_s
                game.emit("swing", self.player, self.paddle.body.position)
            case "lay":
                self.mines.lay()
            case "detonate":
                self.mines.detonate()
            case "next-mine":
                self.mines.choose_next()
            case _:
                for kind in MINES:
                    if name == f"{kind}-mine":
                        self.mines.choose(kind)

    def tick(self, now_s: float) -> None:
        status, enemy = self.status, self.enemy
        self.walker.tick(*self._game.walks[self.player])
        self.gun.tick()
        self.mines.tick()
        if enemy is not None:
            enemy.gun.strike(self)
            enemy.mines.strike(self)
            if "remote" in (status.laid, enemy.status.attack):
                right, ahead, up = self.paddle.reach.offsets_of(self.paddle.hand.position)
                status.hand_m = within(right, 2), within(ahead, 2), within(up, 2)
        self._steer(now_s, self.attacks.tick() if status.attack else ZERO)
        self.await_ball()

    def await_ball(self) -> None:
        """A paddle strikes only in its own half, so one machine always has the contact."""
        game = self._game
        if game.decides and game.rally.state.side == self.player and not self.status.has_gun:
            self.paddle.await_ball(game.rally.ball.position)
        else:
            self.paddle.make_solid(False)

    def _steer(self, now_s: float, held_off: Vec3) -> None:
        paddle, twist, stroke = self.paddle, self._loft, None
        lunge = ZERO if math.hypot(*self._lunge) < 0.001 else scaled(self._lunge, SETTLING)
        if self.status.has_gun:
            self.assist.rest()
            if not self.has_pose:  # it points where the player sees it
                sight = subtract(add(paddle.hand.position, held_off), paddle.eye)
                twist = turn_between(paddle.ahead, sight)
        elif self.is_assisted:
            catch_m = CATCH_M * (ATTACKED_CATCH if self.status.attack else 1.0)
            stroke = self.assist.stroke(now_s, self._game.rally, held_off, self._swung_s, catch_m)
        if stroke is not None:
            unaided = add(add(self.walker.next_at, paddle.hand.position), held_off)
            lunge = subtract(stroke.place_at(now_s + TICK_S), unaided)
            twist = subtract(turn_between(paddle.ahead, stroke.facing), paddle.hand.turn)
        elif now_s - self._swung_s < THRUST_S and not self.is_assisted:
            lunge = along(self._lunge, paddle.facing, THRUST_M * TICK_S / THRUST_S)
        self._lunge = lunge
        paddle.steer(add(held_off, lunge), twist)

"""A game of Battle Pong in which a test moves the players."""

import random
from collections import deque

from haptic_arcade.games.battle_pong.arena import PLANE_M
from haptic_arcade.physics.kernel.vectors import subtract
from support.matches import Played


class Court(Played):
    """A bot's seat has the full pose, and here no bot. The ball is away until a test places it."""

    def __init__(self, p1="bot", p2="bot", pads=(), **settings):
        super().__init__("battle-pong", p1, p2, pads, **settings)
        for seat in self.match.seats:
            seat.bot = None
        self.ball, self.rally = self.game.arena.ball, self.game.rally
        self.me, self.enemy = self.game.fighters[0], self.game.fighters[-1]
        self.hand = self.me.paddle.hand
        self.put_ball_away()

    @property
    def health(self):
        return self.game.scores

    @property
    def shown(self):
        return self.game.readouts

    def put_ball_away(self):
        self.rally.serve(0, 1e4)

    def throw(self, position, velocity=(0, 0, 0)):
        self.rally.state.serve_ticks = self.rally.state.held_ticks = 0
        self.ball.enabled, self.ball.position, self.ball.velocity = True, position, velocity
        self.records.clear()
        return self

    def press(self, *actions, player=0):
        for action in actions:
            self.match.act(player, action, True)
            self.match.act(player, action, False)
        return self

    def stand(self, x, y, player=0):
        fighter = self.game.fighters[player]
        fighter.walker.stand_at((x, y, 0.0))
        fighter.paddle.rejoin()
        return self

    def lay(self, kind, x=2.0, y=-3.0):
        """The enemy lays a mine, walks home, and waits until it is armed."""
        self.stand(x, y, player=1).press(f"{kind}-mine", "lay", player=1)
        return self.stand(0, 5.2, player=1).play(2.1)

    def suffer(self, kind):
        """Step on such a mine, and get out of its fire."""
        self.lay(kind).stand(2.0, -3.0).play(0.04).stand(0, -5.2).play(0.7)
        self.records.clear()
        return self

    def paddle_offset(self):
        """Right, forward and up of the centre of the first player's reach."""
        at = subtract(self.me.paddle.body.position, self.me.walker.body.position)
        return self.me.paddle.reach.offsets_of(at)


class Newcomer:
    """A player on mouse and keys who follows the ball itself, late and unsteadily."""

    def __init__(self, played, seed, lag_s=0.25):
        self._played, self._chance = played, random.Random(seed)
        self._sights = deque(maxlen=round(lag_s / 0.02))
        self._shake = 0.0, 0.0

    def step(self):
        played, game = self._played, self._played.game
        fighter, ball = game.fighters[0], game.arena.ball
        self._sights.append((ball.position, ball.velocity) if ball.enabled else None)
        (x, y, z), (vx, vy, _) = self._sights[0] or ((0, 3, PLANE_M), (0, 0, 0))
        own_x, own_y, _ = fighter.walker.at
        if self._chance.random() < 0.04:
            self._shake = self._chance.gauss(0, 0.15), self._chance.gauss(0, 0.15)
        x = max(-2.8, min(x + 0.4 * vx, 2.8)) if vy < 0 or y < 0 else 0.0
        wanted_y = y - 1.0 if y < 0 and vy > -2 else -4.8
        wanted_y = wanted_y if y > own_y + 1.2 else y - 2.2
        played.seat.walk(*(round(max(-1, min(way, 1))) for way in (x - own_x, wanted_y - own_y)))
        at = (x - own_x + self._shake[0], fighter.paddle.reach.centre[1], z + self._shake[1])
        played.seat.pointer.point(at, played.time_s)
        played.play(0.02)

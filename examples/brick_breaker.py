"""A brick-breaker that you feel: haptic-arcade play examples/brick_breaker.py"""

import math

from haptic_arcade import Cue, Game, Material, Reaction, Tone, hue, tune

HALF_WIDTH_M, HALF_LENGTH_M = 0.4, 0.3
BALL_M_S = 0.8
BOUNCY = Material(restitution=1.0, friction=0.0)


class BrickBreaker(Game):
    blurb = "Clear the wall with three balls."
    players = 1
    touches = {
        "paddle": Cue.buzz(0.06),
        "brick": Cue.buzz(0.04, 0.6, sharpness=1.0),
        "miss": Cue.buzz(0.4, sharpness=0.0),
        "win": Cue.buzz(0.09, times=5),
    }
    reactions = {
        "miss": Reaction((Tone(200, 0.5, end_hz=60),), stings=0.6),
        "win": Reaction(tune((523, 659, 784, 1047), 0.1), confetti_m=0.4),
    }

    def build(self):
        world = self.world
        for x, y in ((-1, 0), (1, 0), (0, 1)):
            at = (x * HALF_WIDTH_M, y * HALF_LENGTH_M)
            world.add_plane(at, normal=(-x, -y), material=BOUNCY)
        self.paddle = world.add_box(
            (0, -0.27), size_m=(0.14, 0.02, 0.04), mass_kg=0.1, material=BOUNCY
        )
        self.add_player(self.paddle, half_m=(HALF_WIDTH_M - 0.07,))
        self.ball = world.add_disc(
            (0, 0), radius_m=0.012, mass_kg=0.1, material=BOUNCY, watched=True
        )
        self.bricks = set()
        for row in range(4):
            for column in range(8):
                at = (0.096 * (column - 3.5), 0.23 - 0.036 * row)
                brick = world.add_box(at, size_m=(0.09, 0.03, 0.03), material=BOUNCY)
                self.colors[brick] = hue(0.9 + 0.1 * row)
                self.bricks.add(brick)
        self.balls = 3
        self.serve()

    def serve(self):
        self.ball.position = (self.random.uniform(-0.1, 0.1), 0.05)
        self.ball.velocity = (0, -BALL_M_S / 4)

    def on_contact(self, contact):
        other = contact.other(self.ball)
        if not contact.began:
            return
        if other is self.paddle:
            # The further from the paddle's middle, the wider the angle.
            angle = 12 * (self.ball.position[0] - self.paddle.position[0])
            angle += self.random.uniform(-0.1, 0.1)
            self.ball.velocity = (BALL_M_S * math.sin(angle), BALL_M_S * math.cos(angle))
            self.emit("paddle", 0, contact.position)
        elif other in self.bricks:
            self.bricks.remove(other)
            other.enabled = False
            self.scores[0] += 10
            self.emit("brick", 0, contact.position)
            if not self.bricks:
                self.ball.enabled = False
                self.emit("win", 0)
                self.finish(winner=0, linger_s=2)

    def on_tick(self):
        if self.ball.position[1] < -HALF_LENGTH_M and not self.finished:
            self.balls -= 1
            self.emit("miss", 0, self.ball.position, words=f"Missed. {self.balls} left.")
            if self.balls:
                self.serve()
            else:
                self.finish(winner=None, linger_s=1)
        self.readouts["status"] = f"Balls: {self.balls}"

    def target(self, player):
        return self.ball

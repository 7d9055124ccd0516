"""Two players, a button each, and a scene of its own: knock the ball off the far side."""

from haptic_arcade import Action, Camera, Cue, Game, Label, Lathe, Prop, Scene, Touch, hue

RING_M = 0.3


class Sumo(Game):
    actions = [Action("dash", "Flick the ball on", key="space", button="a", second_key="enter")]
    touches = {"point": Touch(Cue.buzz(0.05, times=3), others=Cue.buzz(0.4, sharpness=0.0))}

    def build(self):
        self.ball = self.world.add_disc((0, 0.02), radius_m=0.04, mass_kg=0.3)
        self.ball.resist(drag_per_s=0.5)
        self.knobs = [self.world.add_disc((x, 0), radius_m=0.03, mass_kg=0.1) for x in (-0.1, 0.1)]
        for knob in self.knobs:
            self.add_player(knob, half_m=(0.2, 0.2))

    def on_action(self, player, name, pressed):
        if pressed:
            self.ball.velocity = (0.2 if player == 0 else -0.2, 0)

    def on_tick(self):
        x, y, _ = self.ball.position
        if x**2 + y**2 > RING_M**2 and not self.finished:
            scorer = 0 if x > 0 else 1
            self.scores[scorer] += 1
            self.emit("point", scorer, words=f"A point to player {scorer + 1}.")
            self.ball.position, self.ball.velocity = (0, self.random.uniform(-0.1, 0.1)), (0, 0)
            if self.scores[scorer] == 3:
                self.finish(winner=scorer, linger_s=1)
        self.readouts["tally"] = f"{self.scores[0]} – {self.scores[1]}"

    def target(self, player):
        return self.ball

    def scene(self):
        ring = Prop(Lathe([(RING_M, -0.06), (RING_M, -0.04), (0, -0.04)]), (0.5, 0.4, 0.25))
        colors = {self.ball: hue(0.15), self.knobs[0]: hue(0.5), self.knobs[1]: hue(0.9)}
        balls = [
            Prop(Lathe.ball(body.size_m[0] / 2), color, body=body, casts_shadow=True)
            for body, color in colors.items()
        ]
        camera = Camera("Ringside", at=(0, -0.7, 0.7), looks_at=(0, 0, -0.03))
        return Scene([ring, *balls], [camera], [Label("tally", (0, 0.85), 0.14)], radius_m=0.4)

"""Serves, goals, the shot clock and the score."""

import math
import random
from typing import Annotated

from msgspec import Meta, structs

from haptic_arcade.games.air_hockey.bots import ClassicBot, TableBot
from haptic_arcade.games.air_hockey.cues import HUMS, MEANINGS, TOUCHES
from haptic_arcade.games.air_hockey.guidance import hockey_aim
from haptic_arcade.games.air_hockey.look import REACTIONS, hockey_scene
from haptic_arcade.games.air_hockey.power_ups import NORMAL, Handicap, PowerUps, PowerUpState
from haptic_arcade.games.air_hockey.rink import HALF_LENGTH_M, PUCK_RADIUS_M, Rink
from haptic_arcade.games.air_hockey.settings import HockeySettings, PuckSpeed
from haptic_arcade.games.options import options_of
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.sharing import SharedGame, Sharing, State
from haptic_arcade.games.terms import Action, Aim, Bot, Level, own_end
from haptic_arcade.games.words import spoken, tally, who, whose
from haptic_arcade.physics import Contact

SERVE_PAUSE_S = 1.4
SHOT_CLOCK_S = 7.0
SHOT_CLOCK_WARNING_S = 3.0
# A flatter Classic puck would take too long to cross.
STEEPEST_RAD = math.radians(58)
# How much a hit on the very end of a flat mallet bends the return, which lets a player aim.
END_BEND_RAD = math.radians(30)
# A swipe may shove a Classic puck aside, but not smash it.
SWIPE_SHARE = 1.2
# In Table mode a one-axis player cannot fetch the puck or swing at it. So it never dies in their
# half, and their mallet is a bumper.
DRIFT_M_S = 0.6
BUMPER_M_S = 2.4
HARDEST_HIT_M_S = 5.0
# Slower contacts are the puck leaning on something, and make no event.
SOFTEST_HIT_M_S = 0.08
# A pinched puck rattles; this many seconds of it count as one knock.
KNOCK_S = 0.04
# The puck is handed to the other machine this long before its edge could meet a mallet there.
HAND_OVER_S = 0.008


class PlayState(State):
    puck_speed: PuckSpeed
    serve_in_s: Annotated[float, Meta(ge=0, le=SERVE_PAUSE_S)] | None
    server: Annotated[int, Meta(ge=0, le=1)]
    last_hitter: Annotated[int, Meta(ge=0, le=1)] | None
    half: Annotated[int, Meta(ge=0, le=1)]
    in_half_s: Annotated[float, Meta(ge=0, le=SHOT_CLOCK_S)]
    power_ups: PowerUpState | None


def _hampered(victim: int, handicap: Handicap) -> str:
    return f"{handicap.title.capitalize()} mallet for {who(victim)}."


class AirHockey(SharedGame[HockeySettings]):
    name = "air-hockey"
    title = "Air Hockey"
    blurb = "Smash the puck, and feel every hit and rail."
    help_lines = (
        "Get the puck into the far goal, and out of your half within 7 seconds.",
        "Classic: slide to block. The ends of your mallet bend the return.",
        "Table: swing to smash. Hit the puck through a token to hamper your opponent.",
    )
    settings_type = HockeySettings
    touches, reactions = TOUCHES, REACTIONS
    meanings, hum_meanings = MEANINGS, HUMS
    actions = (
        Action("faster", "Faster puck (Classic)", "arrow_up", "rightshoulder"),
        Action("slower", "Slower puck (Classic)", "arrow_down", "leftshoulder"),
    )
    asides = frozenset({"hurry"})
    keeps_own_pace = True
    linger_s = SERVE_PAUSE_S

    def build(self) -> None:
        settings = self.settings
        one_axis = min(self.hand_axes) < 2
        classic = settings.mode == "classic" or (settings.mode == "auto" and one_axis)
        self.rink = rink = Rink(
            self.world, classic=classic, flat_width_m=settings.mallet_width, pace=self.pace
        )
        self.puck = rink.puck
        hands = [self.world.add_hand(mallet) for mallet in rink.mallets]
        for hand in hands:
            hand.feel = rink.feel
        self.hands += zip(hands, rink.reaches, strict=True)
        self.power_ups: PowerUps | None = None
        if not classic:
            self.offered_actions = ()
            self.puck.max_speed_m_s = settings.top_speed * self.pace
            if settings.power_ups:
                self.power_ups = PowerUps(self.world, rink, hands, self.random)
        self._serve_s: float | None = None
        self._last_hitter: int | None = None
        self._knocked_s = {"hit": -math.inf, "wall": -math.inf}
        self._on_mallet = False
        self._incoming_rad = 0.0
        self._half = 0
        self._half_since_s = 0.0
        self._show_score()
        self._stop_play("GET READY", server=self.random.randrange(2))

    @property
    def endless(self) -> bool:
        return self.settings.first_to == 0

    def scene(self) -> Scene:
        return hockey_scene(self.rink, self.power_ups.tokens if self.power_ups else {})

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        if self.rink.classic:
            return ClassicBot(self.rink, player, level, chance, 1 / self.tick_hz)
        bot = TableBot(self.rink, player, level, chance, 1 / self.tick_hz)
        bot.can_swing = not self._cannot_swing(player)
        return bot

    def aim(self, player: int) -> Aim:
        can_swing = not (self.rink.classic or self._cannot_swing(player))
        return hockey_aim(self.rink, player, can_swing=can_swing)

    def status(self, player: int) -> str:
        first_to = self.settings.first_to
        sentences = [
            tally(self.scores, player),
            f"First to {first_to}." if first_to else "Endless.",
        ]
        if self.puck.enabled:
            sentences.append(f"The puck is in {whose(int(self.puck.position[1] > 0))} half.")
        for victim, handicap in enumerate(self.power_ups.handicaps if self.power_ups else ()):
            if handicap is not NORMAL:
                sentences.append(_hampered(victim, handicap))
        return spoken(" ".join(sentences), player)

    def on_tick(self) -> None:
        now_s = self.world.time_s
        if not self.decides or self.finished:
            return
        if self._serve_s is not None:
            if now_s >= self._serve_s:
                self._serve()
            return
        x, y, _ = self.puck.position
        if abs(y) > HALF_LENGTH_M + PUCK_RADIUS_M:
            self._score(0 if y > 0 else 1, x)
            return
        if self.rink.classic and not self._on_mallet:
            vx, vy, _ = self.puck.velocity
            self._send_classic_puck(math.atan2(vx, abs(vy)), math.copysign(1, vy))
        if self.power_ups is not None and (token := self.power_ups.tick(now_s)):
            words = f"{self.power_ups.tokens[token].title.capitalize()} token."
            self.emit("token", at=token.position, words=words)
        half = 1 if y > 0 else 0
        if self._cannot_swing(half):
            self._hurry_puck(DRIFT_M_S)
        self._run_shot_clock(now_s, half)

    def on_contact(self, contact: Contact) -> None:
        if not self.decides:
            return
        other = contact.other(self.puck)
        if other in self.rink.mallets:
            self._meet_mallet(self.rink.mallets.index(other), contact)
        elif not contact.began:
            return
        elif self.power_ups is not None and other in self.power_ups.tokens:
            if self._last_hitter is not None:
                self.power_ups.collect(other, victim=1 - self._last_hitter)
                words = _hampered(1 - self._last_hitter, self.power_ups.tokens[other])
                self.emit("power-up", self._last_hitter, other.position, words=words)
        else:
            self._incoming_rad = math.copysign(self._incoming_rad, self.puck.velocity[0])
            self._knock("wall", 1 if contact.position[1] > 0 else 0, contact)

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        if pressed:
            option = options_of(HockeySettings)["puck_speed"]
            speed = option.stepped(self.settings.puck_speed, 1 if name == "faster" else -1)
            self.settings = structs.replace(self.settings, puck_speed=speed)
            self.emit("speed", words=f"Speed {speed:g}.")
            self._show_score()

    def sharing(self) -> Sharing:
        return Sharing(
            extent_m=2 * HALF_LENGTH_M,
            play_type=PlayState,
            ball=self.puck,
            lead_s=0.08,
            upsets=frozenset({"hit", "serve", "goal", "foul"}),
            pieces=list(self.power_ups.tokens) if self.power_ups else (),
            play_actions=frozenset(action.name for action in self.actions),
            mirrors_readouts=True,
            own=([self.rink.mallets[0]], [self.rink.mallets[1]]),
        )

    def keeper(self) -> int:
        y, vy = self.puck.position[1], self.puck.velocity[1]
        if not self.puck.enabled:
            return self.here or 0
        return int(y + (vy and math.copysign(PUCK_RADIUS_M, vy)) + vy * HAND_OVER_S > 0)

    def play_state(self) -> PlayState:
        now_s, serve_s = self.world.time_s, self._serve_s
        return PlayState(
            self.settings.puck_speed,
            serve_s and min(max(serve_s - now_s, 0.0), SERVE_PAUSE_S),
            self._server,
            self._last_hitter,
            self._half,
            min((now_s - self._half_since_s) * self.pace, SHOT_CLOCK_S),
            self.power_ups.state() if self.power_ups else None,
        )

    def restore_play(self, state: PlayState) -> None:
        now_s = self.world.time_s
        if state.puck_speed != self.settings.puck_speed:
            self.settings = structs.replace(self.settings, puck_speed=state.puck_speed)
        if self.rink.classic:
            self.puck.max_speed_m_s = SWIPE_SHARE * state.puck_speed * self.pace
        self._serve_s = None if state.serve_in_s is None else now_s + state.serve_in_s
        self._server, self._last_hitter = state.server, state.last_hitter
        self._half, self._half_since_s = state.half, now_s - state.in_half_s / self.pace
        if self.power_ups is not None and state.power_ups is not None:
            self.power_ups.restore(state.power_ups)

    def on_authority(self) -> None:
        self._on_mallet = False
        self.rink.let_mallets_strike(self.decides)

    def _meet_mallet(self, player: int, contact: Contact) -> None:
        self._on_mallet = contact.began
        if contact.began:
            self._last_hitter = player
            self._knock("hit", player, contact)
        elif self.rink.classic and self.puck.enabled and abs(contact.normal[1]) > 0.9:
            # It left the face. Friction was for the hand to feel; the puck goes on as if mirrored.
            offset_m = self.puck.position[0] - self.rink.mallets[player].position[0]
            bend_rad = END_BEND_RAD * offset_m / self.rink.mallet_half_m
            self._send_classic_puck(self._incoming_rad + bend_rad, -own_end(player))
        elif self._cannot_swing(player) and self.puck.velocity[1] * own_end(player) < 0:
            self._hurry_puck(BUMPER_M_S)

    def _cannot_swing(self, player: int) -> bool:
        return not self.rink.classic and self.hand_axes[player] < 2

    def _hurry_puck(self, least_m_s: float) -> None:
        vx, vy, _ = self.puck.velocity
        self.puck.velocity = (vx, math.copysign(max(abs(vy), least_m_s * self.pace), vy))

    def _knock(self, name: str, player: int, contact: Contact) -> None:
        now_s = self.world.time_s
        if contact.speed_m_s >= SOFTEST_HIT_M_S and now_s - self._knocked_s[name] >= KNOCK_S:
            self._knocked_s[name] = now_s
            strength = math.sqrt(contact.speed_m_s / HARDEST_HIT_M_S)
            self.emit(name, player, contact.position, strength)

    def _send_classic_puck(self, angle_rad: float, toward: float) -> None:
        self._incoming_rad = angle_rad = max(-STEEPEST_RAD, min(angle_rad, STEEPEST_RAD))
        speed = self.settings.puck_speed * self.pace
        self.puck.max_speed_m_s = SWIPE_SHARE * speed
        self.puck.velocity = (speed * math.sin(angle_rad), toward * speed * math.cos(angle_rad))

    def _run_shot_clock(self, now_s: float, half: int) -> None:
        if half != self._half:
            self._half, self._half_since_s = half, now_s
        left_s = SHOT_CLOCK_S / self.pace - (now_s - self._half_since_s)
        for player, key in enumerate(("status1", "status2")):
            status = ""
            if player == half and left_s < SHOT_CLOCK_WARNING_S:
                status = f"SHOOT! {math.ceil(left_s)}"
                if not self.readouts.get(key, "").startswith("SHOOT"):
                    self.emit("hurry", player, self.puck.position, words="Shoot!")
            elif self.power_ups is not None and self.power_ups.handicaps[player] is not NORMAL:
                seconds = math.ceil(self.power_ups.ends_s[player] - now_s)
                status = f"{self.power_ups.handicaps[player].title} {seconds}"
            self.readouts[key] = status
        if left_s <= 0:
            self.emit("foul", half, self.puck.position, words=f"Too slow, {who(half)}.")
            self._stop_play("TOO SLOW", server=1 - half)

    def _score(self, scorer: int, x: float) -> None:
        self.scores[scorer] += 1
        self._show_score()
        goal = (x, own_end(1 - scorer) * HALF_LENGTH_M, 0.0)
        words = f"Goal for {who(scorer)}, {self.scores[scorer]} to {self.scores[1 - scorer]}."
        self.emit("goal", scorer, goal, words=words)
        self._stop_play("GOAL!", server=1 - scorer)
        if self.scores[scorer] == self.settings.first_to:
            self.readouts["banner"] = f"PLAYER {scorer + 1} WINS"
            self.emit("win", scorer, words=f"A win for {who(scorer)}.")
            self.finish(scorer, self.linger_s)

    def _stop_play(self, banner: str, server: int) -> None:
        self.puck.enabled = False
        self.readouts.update(banner=banner, status1="", status2="")
        self._server = server
        self._serve_s = self.world.time_s + SERVE_PAUSE_S
        if self.power_ups is not None:
            for player in (0, 1):
                self.power_ups.impose(player, NORMAL)

    def _serve(self) -> None:
        """From the centre, at a random angle: either way in Classic, else gently to the server."""
        chance = self.random
        self._serve_s = self._last_hitter = None
        self._half_since_s = self.world.time_s
        self.readouts["banner"] = ""
        self.puck.position = self.puck.spin_rad_s = (0, 0)
        self.puck.enabled = True
        if self.rink.classic:
            angle_rad = chance.choice((-1, 1)) * chance.uniform(0.2, 0.8)
            self._send_classic_puck(angle_rad, chance.choice((-1, 1)))
        else:
            along_m_s = own_end(self._server) * chance.uniform(0.22, 0.3)
            self.puck.velocity = (chance.uniform(-0.1, 0.1) * self.pace, along_m_s * self.pace)
        receiver = int(self.puck.velocity[1] > 0)
        self.emit("serve", self._server, words=f"To {who(receiver)}.")

    def _show_score(self) -> None:
        first_to = self.settings.first_to
        terms = [f"FIRST TO {first_to}" if first_to else "ENDLESS"]
        if self.rink.classic:
            terms.append(f"{self.settings.puck_speed:.1f} m/s")
        score1, score2 = map(str, self.scores)
        self.readouts.update(score1=score1, score2=score2, terms="  ·  ".join(terms))

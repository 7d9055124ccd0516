"""Health, the players' actions, and the end of the game."""

import random

from haptic_arcade.games.battle_pong.arena import HALF_LENGTH_M, TICK_HZ, Arena
from haptic_arcade.games.battle_pong.bots import PongBot
from haptic_arcade.games.battle_pong.cues import HUMS, MEANINGS, TOUCHES
from haptic_arcade.games.battle_pong.fighter import Fighter
from haptic_arcade.games.battle_pong.guidance import pong_aim
from haptic_arcade.games.battle_pong.hud import readouts_of
from haptic_arcade.games.battle_pong.look import FULL_HEALTH, pong_scene
from haptic_arcade.games.battle_pong.rally import Rally
from haptic_arcade.games.battle_pong.settings import PongSettings
from haptic_arcade.games.battle_pong.sounds import REACTIONS
from haptic_arcade.games.battle_pong.status import MINES, RallyState, Status
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.sharing import SharedGame, Sharing, leader
from haptic_arcade.games.terms import Action, Aim, Bot, Level
from haptic_arcade.games.words import spoken, tally, who, whose
from haptic_arcade.physics import Contact, Vec3

# Between events, the readouts are brought up to date every this many ticks.
READOUT_TICKS = 5


class BattlePong(SharedGame[PongSettings]):
    name = "battle-pong"
    title = "Battle Pong"
    blurb = "Keep the ball off your floor, under rocket fire."
    help_lines = (
        "The first to lose all 99 health loses. A bounce on your side costs 1, and so does each "
        "second past 5 that the ball stays there. A rocket costs 5, and a mine 10.",
        "With the assist, bring the paddle near the ring to return the ball, and swing just "
        "before it arrives to smash.",
    )
    settings_type = PongSettings
    touches, reactions = TOUCHES, REACTIONS
    meanings, hum_meanings = MEANINGS, HUMS
    actions = (
        Action("swing", "Swing, or fire", "enter", "righttrigger", by_hand=True, momentary=True),
        Action("jump", "Jump", "space", "a", other_key="lcontrol"),
        Action("gun", "Gun or paddle", "tab", "lefttrigger"),
        Action("use", "Fire, or switch spin", "e", "rightshoulder"),
        Action("lay", "Lay a mine", "z", "b"),
        Action("detonate", "Detonate your mine", "c", "dpdown"),
        Action("next-mine", "Next mine", "`", "leftshoulder"),
        *(
            Action(f"{kind}-mine", f"Choose the {kind} mine", str(number))
            for number, kind in enumerate(MINES, 1)
        ),
        Action("new-ball", "Reset the ball", "t", "dpup"),
        Action("gravity", "Gravity on or off", "g", "dpleft"),
        Action("reset", "Reset the game", "0"),
    )
    tick_hz = TICK_HZ
    personal_settings = frozenset({"assist", "gravity"})
    solo_settings = {"practice": True}  # noqa: RUF012
    asides = frozenset({"switch", "choose", "refused"})
    keeps_own_pace = True
    linger_s = 2.6

    @classmethod
    def players_with(cls, settings: PongSettings) -> int:
        return 1 if settings.practice else 2

    def build(self) -> None:
        self.is_solo = len(self.hand_axes) == 1
        self.arena = Arena(self.world, walled_off=self.is_solo, pace=self.pace)
        self.rally = Rally(self)
        self.fighters = [Fighter(self, player) for player in range(len(self.hand_axes))]
        if not self.is_solo:
            self.fighters[0].enemy, self.fighters[1].enemy = reversed(self.fighters)
        self.hands += [(each.paddle.hand, each.paddle.reach) for each in self.fighters]
        self._ticks = 0
        self.reset()

    def scene(self) -> Scene:
        return pong_scene(self.arena, self.fighters)

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        return PongBot(self, self.fighters[player], level, chance)

    def aim(self, player: int) -> Aim:
        return pong_aim(self.rally, self.fighters[player])

    def status(self, player: int) -> str:
        status = self.fighters[player].status
        tool = "gun" if status.has_gun else "spin paddle" if status.has_spin else "paddle"
        sentences = [
            f"Health: {tally(self.scores, player)}",
            f"The ball is on {whose(self.rally.state.side)} side.",
            f"You hold the {tool}.",
            f"Mines left: {len(status.mines_left)}.",
        ]
        if state := self.readouts.get(f"state{player + 1}"):
            sentences.append(f"{state.capitalize().rstrip('!')}.")
        return spoken(" ".join(sentences), player)

    @property
    def has_gravity(self) -> bool:
        return self.fighters[0].status.wants_gravity or self.fighters[-1].status.wants_gravity

    def reset(self) -> None:
        self.scores[:] = [FULL_HEALTH] * len(self.fighters)
        for fighter in self.fighters:
            fighter.reset()
        self.rally.begin()
        self.readouts = readouts_of(self)

    def hurt(self, player: int, cost: int, cause: str, at: Vec3, cry: str = "") -> None:
        if not self.finished:
            self.scores[player] = max(self.scores[player] - cost, 0)
            words = f"{cry} {who(player)} {self.scores[player]}.".lstrip()
            is_too_quick = cause == "burn" and self.scores[player] % 2  # for each to be spoken
            self.emit(cause, player, at, words="" if is_too_quick else words)
            self._end_if_beaten()

    def on_tick(self) -> None:
        if self.decides and not self.finished:
            self.rally.tick()
        now_s = self.world.time_s
        for fighter in self.fighters:
            if self.is_here(fighter.player):
                if not self.link_is_live:
                    fighter.attacks.end_remote_operation()
                fighter.tick(now_s)
        self._ticks += 1
        if self.events or self._ticks % READOUT_TICKS == 0:
            self._end_if_beaten()  # two machines may each have taken a part of the last points
            self.readouts = readouts_of(self)

    def on_contact(self, contact: Contact) -> None:
        if not self.decides:
            return
        for fighter in self.fighters:
            if contact.second is fighter.paddle.body:
                self.rally.meet_paddle(fighter, contact)
                return
        self.rally.meet_wall(contact)

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        if not pressed:
            return
        if name == "reset":
            self.emit("reset", words="New game.")
            self.ask_reset()
        elif self.finished:
            return
        elif name == "new-ball":
            self.rally.serve(player)
        elif name == "gravity":
            status = self.fighters[player].status
            status.wants_gravity = not status.wants_gravity
            words = f"Gravity {'on' if status.wants_gravity else 'off'} for {who(player)}."
            self.emit("gravity", player, self.fighters[player].walker.at, words=words)
        else:
            self.fighters[player].act(name)
        self.readouts = readouts_of(self)

    def on_forces_stopped(self) -> None:
        for fighter in self.fighters:
            if self.is_here(fighter.player):
                fighter.attacks.end_remote_operation()

    def sharing(self) -> Sharing:
        return Sharing(
            extent_m=2 * HALF_LENGTH_M,
            play_type=RallyState,
            ball=self.arena.ball,
            lead_s=0.25,
            upsets=frozenset({"hit", "spin-hit", "serve"}),
            play_actions=frozenset({"new-ball"}),
            own=(self.fighters[0].bodies, self.fighters[1].bodies),
            player_type=Status,
        )

    def keeper(self) -> int:
        return self.rally.state.side

    def play_state(self) -> RallyState:
        return self.rally.state

    def restore_play(self, state: RallyState) -> None:
        self.rally.restore(state)

    def on_authority(self) -> None:
        for fighter in self.fighters:
            if self.is_here(fighter.player):
                fighter.await_ball()

    def player_state(self, player: int) -> Status:
        return self.fighters[player].status

    def restore_player(self, player: int, state: Status) -> None:
        self.fighters[player].status = state

    def _end_if_beaten(self) -> None:
        if 0 in self.scores and not self.finished:
            winner = None if self.is_solo else leader(self.scores)
            at = self.fighters[self.scores.index(0)].walker.body.position
            if winner is None:
                self.emit("game-over", None, at, words="Game over.")
            else:
                self.emit("win", winner, at, words=f"A win for {who(winner)}.")
            self.finish(winner, self.linger_s)

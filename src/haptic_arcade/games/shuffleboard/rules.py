"""Turns, rounds and the score."""

import math
import random
from collections.abc import Generator, Iterator
from typing import Annotated

from msgspec import Meta, structs

from haptic_arcade.games.scene import Scene
from haptic_arcade.games.sharing import SharedGame, Sharing, State
from haptic_arcade.games.shuffleboard.aids import Aids
from haptic_arcade.games.shuffleboard.bots import ShuffleBot
from haptic_arcade.games.shuffleboard.commentary import standing, throw_ending
from haptic_arcade.games.shuffleboard.cues import HUMS, MEANINGS, TOUCHES
from haptic_arcade.games.shuffleboard.guidance import throwing_aim
from haptic_arcade.games.shuffleboard.look import REACTIONS, SIDE_NAMES, shuffleboard_scene
from haptic_arcade.games.shuffleboard.planner import plan_throw
from haptic_arcade.games.shuffleboard.scoring import HANGER_POINTS, Markings, Places
from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.shuffleboard.table import (
    HALF_LENGTH_M,
    PEN_LAYER,
    PUCK_RADIUS_M,
    PUCKS_A_SIDE,
    Table,
    owner,
)
from haptic_arcade.games.shuffleboard.throwing import (
    HALF_LANES_M,
    Throw,
    feel_of,
    pen_reach,
)
from haptic_arcade.games.terms import Action, Aim, Bot, Level
from haptic_arcade.games.words import spoken, tally, who, whose
from haptic_arcade.physics import Contact

LOOK_S = 0.9
COUNT_S = 0.75
ROUND_PAUSE_S = 1.3
CELEBRATION_S = 2.8
NOTICE_S = 1.5
HARDEST_KNOCK_M_S = 1.6
SOFTEST_KNOCK_M_S = 0.02

# The course of a match is written as a generator, which pauses until the next tick at each yield.
Script = Iterator[None]


class Turn(State):
    """All that a round needs to go on from the start of a turn."""

    first: Annotated[int, Meta(ge=0, le=1)]
    number: Annotated[int, Meta(ge=0, lt=2 * PUCKS_A_SIDE)]
    in_play: Annotated[int, Meta(ge=0, lt=1 << 2 * PUCKS_A_SIDE)]
    """A bit for each puck."""


class Shuffleboard(SharedGame[ShuffleSettings]):
    name = "shuffleboard"
    title = "Shuffleboard"
    blurb = "Feel the puck's weight, and slide it to the very edge."
    help_lines = (
        "Knock-off: only the side with the farthest puck scores, for each one past the other's "
        "best. One that overhangs the end is worth 4, and one short of the red line is taken off. "
        "The hammer is the last throw.",
        "Zones: every puck on the table counts.",
    )
    settings_type = ShuffleSettings
    takes_turns = True
    touches, reactions = TOUCHES, REACTIONS
    meanings, hum_meanings = MEANINGS, HUMS
    actions = (
        Action("grip", "Grip the puck", "space", "a", by_hand=True),
        Action("new-puck", "New puck, with no wait", "n", "b"),
        Action("inertia", "Inertia on or off", "i", "rightshoulder"),
        Action("reset", "Reset the game", "r", "leftshoulder"),
    )
    tick_hz = 125
    plan = staticmethod(plan_throw)
    personal_settings = frozenset({"throw_gain", "felt_mass", "inertia"})
    asides = frozenset({"reply"})
    keeps_own_pace = True
    linger_s = CELEBRATION_S

    player: int
    """Whose turn it is."""
    throw: Throw

    def build(self) -> None:
        self.table = Table(self.world, self.settings.friction, self.pace)
        self.markings = Markings.of(self.settings)
        for axes in self.hand_axes:
            hand, reach = self.world.add_hand(), pen_reach(min(axes, 2), self.pace)
            hand.place(*reach.home)
            self.hands.append((hand, reach))
        self.aids = Aids(self.world)
        self._buttons_down, self._has_bot = [False, False], [False, False]
        self._slide_m = 0.0
        """How far the puck would go if it were let go now."""
        self._struck: set[int] = set()
        self._notice_until_s = math.inf
        self._confirm_until_s = -math.inf
        self._start_afresh()

    def scene(self) -> Scene:
        return shuffleboard_scene(self.table, self.markings, self.aids)

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        self._has_bot[player] = True
        return ShuffleBot(self, player, level, chance)

    def aim(self, player: int) -> Aim | None:
        if not self._is_aiming or player != self.player or self.throw.flicks is not None:
            return None
        return throwing_aim(self.throw, self.table.places, self._slide_m)

    def status(self, player: int) -> str:
        sentences = [tally(self.scores, player)]
        if self.markings.knock_off:
            sentences.append(f"First to {self.settings.first_to}.")
        if not self.finished:
            sentences += [self._turn_words(), standing(self.markings, self._places())]
        return spoken(" ".join(sentences), player)

    def _places(self) -> Places:
        """Of the pucks in play, whichever machine has the table."""
        if self.decides:
            return self.table.places
        pucks = (puck for puck in self.table.pucks if self._told_in_play >> puck.index & 1)
        return {puck.index: puck.position[:2] for puck in pucks}

    def _turn_words(self) -> str:
        left = self.markings.pucks_a_side - self._turn // 2
        return f"{whose(self.player)} throw, {f'{left} left' if left > 1 else 'last puck'}."

    @property
    def is_last_throw(self) -> bool:
        return not any(self._waiting)

    def on_tick(self) -> None:
        if self.decides:
            next(self._script, None)
            self.aids.move_camera()
        if self.world.time_s >= self._notice_until_s:
            self._notice_until_s, self.readouts["notice"] = math.inf, ""

    def on_contact(self, contact: Contact) -> None:
        table = self.table
        if not self.decides:
            return
        if contact.began and self.throw.flicks is not None and contact.other(self.throw.puck):
            self.throw.settle()
        if puck := table.fallen_at(contact):
            table.tip(puck, contact.normal)
            self.emit("fall", owner(puck.index), puck.position)
            return
        speed_m_s = contact.speed_m_s / table.pace
        if contact.began and contact.second in table.pucks and speed_m_s > SOFTEST_KNOCK_M_S:
            self._struck |= {contact.first.index, contact.second.index}
            strength = math.sqrt(speed_m_s / HARDEST_KNOCK_M_S)
            self.emit("knock", self.player, contact.position, strength)

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        if name == "grip":
            self._buttons_down[player] = pressed
            if player == self.player and self._is_aiming and self.throw.flicks is None:
                self._work_grip()
        elif not pressed or self.finished:
            return
        elif name == "inertia":
            self.settings = structs.replace(self.settings, inertia=not self.settings.inertia)
            if self.throw.gripped:
                self.throw.grip(feel_of(self.settings), self.world.time_s)
            self._tell(f"INERTIA {'ON' if self.settings.inertia else 'OFF'}", player)
        elif name == "reset" and any(self.scores) and self.world.time_s > self._confirm_until_s:
            self._confirm_until_s = self.world.time_s + NOTICE_S
            self._tell("PRESS AGAIN TO RESET", player)
        elif name == "reset":
            self.ask_reset()
        elif self._is_aiming:
            self._line_up_spares()
        else:
            self._hurried = True

    def on_pause(self) -> None:
        self.throw.settle()
        if self.throw.gripped and not self._has_bot[self.player]:
            self.throw.let_go()
        self._buttons_down = [
            down and bot for down, bot in zip(self._buttons_down, self._has_bot, strict=True)
        ]

    def reset(self) -> None:
        self.throw.let_go()
        self._buttons_down = [False, False]  # or a swing in progress would throw the new puck
        self.latched.clear()
        self._tell("NEW GAME", self.here)
        self._start_afresh()

    def sharing(self) -> Sharing:
        return Sharing(
            extent_m=4 * HALF_LENGTH_M,
            play_type=Turn,
            pieces=[*self.table.pucks, *self.aids.bodies],
            play_actions=frozenset({"new-puck", "reset"}),
            mirrors_readouts=True,
        )

    def keeper(self) -> int:
        """The thrower's machine has the whole of a turn, and the count after it."""
        return self.player

    def play_state(self) -> Turn:
        return Turn(self._first, self._turn, sum(1 << puck.index for puck in self.table.in_play))

    def restore_play(self, state: Turn) -> None:
        self._first, self._turn = state.first, min(state.number, 2 * self.markings.pucks_a_side - 1)
        self.player = (self._first + self._turn) % 2
        self._told_in_play = state.in_play

    def on_authority(self) -> None:
        self._is_aiming = False
        if self.decides:
            self.table.take_over(lambda puck: bool(self._told_in_play >> puck.index & 1))
            self.aids.take_over()
            self._notice_until_s = self.world.time_s + NOTICE_S
            self._script = self._play_match(self._first, self._turn)

    def _work_grip(self) -> None:
        throw, down = self.throw, self._buttons_down[self.player]
        if down and not throw.gripped:
            throw.grip(feel_of(self.settings), self.world.time_s)
            self.emit("grip", self.player, throw.puck.position)
        elif throw.gripped and not down:
            throw.release(self.world.time_s)
            self._launch()

    def _launch(self) -> bool:
        if self.throw.flicks is None and self.throw.launch(self.world.time_s):
            self.emit("throw", self.player, self.throw.puck.position)
        return self.throw.flicks is not None

    def _start_afresh(self) -> None:
        self.scores[:] = 0, 0
        self._told_in_play, self._is_aiming = 0, False
        self._script = self._play_match(0, 0)
        next(self._script)

    def _play_match(self, first: int, from_turn: int) -> Script:
        while True:
            yield from self._play_round(first, from_turn)
            from_turn = 0
            scorer = yield from self._count()
            leader = int(self.scores[1] > self.scores[0])
            enough = self.settings.first_to if self.markings.knock_off else 0
            if self.scores[leader] >= max(enough, self.scores[1 - leader] + 1):
                break
            yield from self._pause(ROUND_PAUSE_S)
            # The scorer throws first. After a blank round, or a tie, the hammer changes sides.
            first = scorer if self.markings.knock_off and scorer is not None else 1 - first
        self.readouts["banner"] = f"{SIDE_NAMES[leader]} WINS"
        words = f"A win for {who(leader)}. {tally(self.scores, leader)}"
        self.emit("win", leader, (0, HALF_LENGTH_M - 0.3, 0), words=words)
        self.finish(leader, self.linger_s)

    def _play_round(self, first: int, from_turn: int) -> Script:
        table, count = self.table, self.markings.pucks_a_side
        if from_turn == 0:
            table.clear()
            self.readouts.update({f"puck{puck.index}": "" for puck in table.pucks}, banner="")
        self._waiting = [table.pucks[side * PUCKS_A_SIDE :][:count] for side in (0, 1)]
        self._first = first
        for turn in range(2 * count):
            self._turn, self.player = turn, (first + turn) % 2
            if turn < from_turn:
                self._waiting[self.player].pop()
                continue
            while not self.is_here(self.player):
                yield  # until the table is handed over, which ends this script
            yield from self._aim()
            yield from self._slide()

    def _aim(self) -> Script:
        player, aids = self.player, self.aids
        self._hurried, self._is_aiming, self._slide_m = False, True, 0.0
        self.table.set_pace(self.pace)
        puck, gain = self._waiting[player].pop(), self.settings.throw_gain
        self.throw = throw = Throw(self.table, puck, *self.hands[player], self.swings[player], gain)
        self._line_up_spares()
        self._show_score()
        self.emit("turn", player, puck.position, words=self._turn_words())
        self.readouts["power"] = ""
        throw.follow_hand(self.world.time_s)
        self._work_grip()
        aids.watched_y = -HALF_LENGTH_M
        while not self._launch():
            self._slide_m = 0.0
            if throw.gripped:
                self._slide_m = throw.slide_of(throw.flick_at(self.world.time_s)[1])
            else:
                throw.follow_hand(self.world.time_s)
            aids.show_aim(puck.position[0], self._slide_m)
            yield
        self._is_aiming = False
        aids.hide_aim()
        self._show_power()
        self._show_score(aiming=False)

    def _slide(self) -> Script:
        table = self.table
        table.park_idle()
        self._struck.clear()
        lying = set(table.places) - {self.throw.puck.index}
        while sliding := table.sliding:
            if self.throw.follow_through(self.world.time_s):
                self._show_power()
            elif self._hurried:
                table.hurry(self.throw.puck)
            for puck in sliding:
                self.aids.watched_y = max(self.aids.watched_y, puck.position[1])
            yield
        thrown = self.throw.puck
        ending = throw_ending(
            self.markings, table.places, thrown.index, thrown.position, self._struck & lying
        )
        self.emit(
            "rest",
            self.player,
            thrown.position,
            words=f"{ending} Power {100 * self.throw.power:.0f}.",
        )
        fouls = [puck for puck in table.in_play if self.markings.is_foul(puck.position[1])]
        for puck in fouls:
            self.emit("foul", owner(puck.index), puck.position)
            self._notify("SHORT OF THE LINE")
        yield from self._pause(LOOK_S)
        for puck in fouls:
            table.take_off(puck)

    def _count(self) -> Generator[None, None, int | None]:
        """Score puck by puck, and return the side that scored last, if any did."""
        self._hurried, scorer = False, None
        self.readouts["power"] = ""
        for number, worth in self.markings.points(self.table.places):
            at, scorer = self.table.pucks[number].position, owner(number)
            self.aids.watched_y = at[1]
            yield from self._pause(COUNT_S)
            self.scores[scorer] += worth
            is_hanger = worth == HANGER_POINTS
            self.readouts[f"puck{number}"] = f"HANGER +{worth}" if is_hanger else f"+{worth}"
            words = f"{who(scorer)} {self.scores[scorer]}."
            self.emit("hanger" if is_hanger else "point", scorer, at, 0.55 + 0.15 * worth, words)
            self._show_score(aiming=False)
        if scorer is None:
            self._tell("NO SCORE")
        yield from self._pause(COUNT_S)
        return scorer

    def _pause(self, seconds: float) -> Script:
        until_s = self.world.time_s + seconds
        while self.world.time_s < until_s and not self._hurried:
            yield

    def _line_up_spares(self) -> None:
        """Along the back of the pen, where a gripped puck can nudge them."""
        for side, pucks in zip((-1, 1), self._waiting, strict=True):
            for place, puck in enumerate(pucks):
                x = side * (HALF_LANES_M - 0.002 - 2.08 * PUCK_RADIUS_M * place)
                self.table.put(puck, (x, PUCK_RADIUS_M + 0.002 - HALF_LENGTH_M), PEN_LAYER)

    def _notify(self, text: str) -> None:
        self.readouts["notice"] = text
        self._notice_until_s = self.world.time_s + NOTICE_S

    def _tell(self, text: str, player: int | None = None) -> None:
        """A notice that no other event speaks for. With a player, it is said to them alone."""
        self._notify(text)
        self.emit("notice" if player is None else "reply", player, words=f"{text.capitalize()}.")

    def _show_power(self) -> None:
        """At 100% a puck stops on the far edge. It is how a player learns to judge a flick."""
        self.readouts["power"] = f"POWER {self.throw.power:.0%}"

    def _show_score(self, *, aiming: bool = True) -> None:
        knock_off = self.markings.knock_off
        terms = f"KNOCK-OFF TO {self.settings.first_to}" if knock_off else "ZONES"
        self.readouts["terms"] = terms
        for side, score in enumerate(self.scores):
            throwing = aiming and side == self.player
            left = len(self._waiting[side]) + throwing
            hammer = "HAMMER" if knock_off and side != self._first and left else ""
            self.readouts[f"score{side + 1}"] = str(score)
            self.readouts[f"pucks{side + 1}"] = "•" * left
            self.readouts[f"hammer{side + 1}"] = hammer
            self.readouts[f"turn{side + 1}"] = f"{SIDE_NAMES[side]} TO THROW" if throwing else ""

"""One match in simulated time. The servo paces it by the clock, and `sim` does not."""

from __future__ import annotations

import hashlib
import math
import struct
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from haptic_arcade.errors import ArcadeError, FaultError, OutOfReachError
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.game import SLOWEST_PACE, AnyGame
from haptic_arcade.games.options import settings_from
from haptic_arcade.games.scene import checked_scene
from haptic_arcade.games.sharing import SharedGame
from haptic_arcade.games.terms import Event, on_buttons, touch_of
from haptic_arcade.physics import STEP_HZ, STEP_S
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.peer.packets import SYNC_HZ, Packet
from haptic_arcade.servo.peer.peer import Peer
from haptic_arcade.servo.records import (
    FRAME_HZ,
    Input,
    Record,
    Result,
    Timing,
)
from haptic_arcade.servo.reporter import Reporter
from haptic_arcade.servo.seat import NOMINAL, Seat, abilities_of
from haptic_arcade.servo.seat_spec import SeatSpec, settle_seats
from haptic_arcade.servo.thinking import Thinker, ThinksAtOnce
from haptic_arcade.user_code import describe_failure

if TYPE_CHECKING:
    from haptic_arcade.devices.hardware import Hardware
    from haptic_arcade.devices.kinds import Address
    from haptic_arcade.devices.pads import Pad

_NEVER = sys.maxsize
_SYNC_STEPS = STEP_HZ // SYNC_HZ


def _seated_game(request: Start, pads: list[int] | None) -> tuple[AnyGame, list[SeatSpec]]:
    """Refuse what cannot be played, before any device is opened. A simulation has no `pads`."""
    game_type, pace = find_game(request.game), request.aids.pace
    if STEP_HZ % game_type.tick_hz:
        raise ArcadeError(f"A game's tick_hz must divide {STEP_HZ}; {game_type.tick_hz} does not.")
    settings = settings_from(game_type.settings_type, request.settings)
    specs = settle_seats(
        request.seats[: game_type.players_with(settings)],
        windowed=request.windowed,
        pads=pads,
        turns=game_type.takes_turns,
    )
    if not SLOWEST_PACE <= pace <= 1:
        raise ArcadeError(f"The speed must be from {SLOWEST_PACE:g} to 1, not {pace:g}.")
    game = game_type(settings, request.seed, [spec.axes for spec in specs], pace)
    walkers = sum(spec.source in ("mouse", "keys", "device") for spec in specs)
    if game.hands[0][1].is_pose and walkers > 1:
        raise ArcadeError(
            f"In {game.title} one player needs the whole keyboard. "
            "Give the other a gamepad, or play over the network."
        )
    if pads is None and game.endless and request.seconds is None:
        raise ArcadeError("This match is endless. Give --seconds to say when to stop.")
    return game, specs


class Match:
    """With no `output`, it skips all work that only a person or a recording would notice."""

    def __init__(
        self,
        request: Start,
        output: Callable[[Record], None] | None = None,
        pads: Mapping[int, Pad] | None = None,
        thinker: Thinker | None = None,
        tell_peer: Callable[[Packet], None] | None = None,
        open_device: Callable[[Address], Hardware] | None = None,
    ) -> None:
        game, specs = _seated_game(request, None if pads is None else list(pads))
        self.game = game
        hardware = [
            open_device(spec.device) if spec.device and open_device else None for spec in specs
        ]
        rates_hz = (each.rate_hz for each in map(abilities_of, specs, hardware))
        self.rate_hz = max(NOMINAL.rate_hz, *rates_hz)
        self.seats = [
            Seat(
                spec,
                game,
                player,
                request.seed,
                self.rate_hz,
                (pads or {}).get(spec.pad_number or 0),
                hardware[player],
            )
            for player, spec in enumerate(specs)
        ]
        self._grips = {
            (player, action.name)
            for player, seat in enumerate(self.seats)
            for action in game.offered_actions
            if request.aids.grip_toggles and seat.info.is_person
            if action.by_hand and not action.momentary
        }
        self._thinker = thinker or ThinksAtOnce()
        self._thinker.begin(request.game, type(game))
        self._swinging = [seat for seat in self.seats if seat.swings_by_hand]
        self.steps = 0
        self.over = self._held = False
        self._seed = request.seed
        self._counts: Counter[str] = Counter()
        self._step, self._contacts = game.world.step, game.world.contacts
        self._wire_seats(is_watched=output is not None)
        self._tick_steps = STEP_HZ // game.tick_hz
        self._last_step = self._limit_step = (
            _NEVER if request.seconds is None else math.ceil(request.seconds * STEP_HZ - 1e-6)
        )
        # Rules that run as often as frames go 1 ms ahead of them, so that no tick has to do both.
        self._next_tick = self._tick_steps - (STEP_HZ // 1000) * (game.tick_hz == FRAME_HZ)
        self._next_frame = self._next_sync = _NEVER
        self.peer: Peer | None = None
        if "peer" in (sources := [spec.source for spec in specs]):
            assert isinstance(game, SharedGame)
            assert tell_peer is not None
            self.peer = Peer(game, 1 - sources.index("peer"), request.shared_match, tell_peer)
            self._next_sync = _SYNC_STEPS // 2 - STEP_HZ // 1000  # clear of rules and frames
        if output is not None or request.game.lower() not in BUILT_IN:  # `sim` finds mistakes too
            scene = checked_scene(game.scene(), len(game.world.bodies))
        self._reporter: Reporter | None = None
        if output is not None:
            self._reporter = Reporter(output, request, game, scene, self.seats, self.peer)
            self._send_frame()
        self._plan_next_stop()

    def _wire_seats(self, *, is_watched: bool) -> None:
        """Gather the calls that each tick makes, so that it has nothing to decide."""
        self._handles, self._pushers = [], []
        self._senses: list[Callable[[float], object]] = []
        self._drives: list[Callable[[float], object]] = []
        for seat in self.seats:
            if seat.hookup:
                self._senses.append(seat.hookup.sense)
            elif seat.handle:
                self._handles.append((seat.handle.read, seat.mapping.sense))
            if (seat.hookup or seat.handle) and seat.info.reach.is_pose:
                self._senses.append(seat.sense_turn)
            if seat.hookup:
                self._drives.append(seat.hookup.drive)
            elif seat.handle and seat.handle.abilities.driven_axes:
                self._pushers.append((seat.mapping.drive, seat.handle.push))
            elif is_watched and seat.info.source != "peer":
                self._drives.append(seat.mapping.drive)

    def tick(self, steps: int) -> None:
        """Read the devices, take the steps that are due, and write the forces."""
        end = self.steps + steps
        time_s = end * STEP_S
        for read, place in self._handles:
            place(time_s, *read(time_s))
        for sense in self._senses:
            sense(time_s)
        while self.steps < end and not self.over:
            stop = self._next_stop
            self.steps += self._step((end if end < stop else stop) - self.steps)
            if contacts := self._contacts():
                for contact in contacts:
                    self.game.on_contact(contact)
                self._publish()
            if self.steps == self._next_stop:
                self._do_slow_work()
        if not self.over:
            for drive, push in self._pushers:
                push(drive(time_s))
            for drive_alone in self._drives:
                drive_alone(time_s)

    def simulate(self) -> Result:
        """Play to the end, as fast as possible."""
        every_tick = self._handles or self._reporter
        steps = STEP_HZ // self.rate_hz if every_tick else STEP_HZ
        while not self.over:
            self.tick(steps)
        return self.result()

    def act(self, player: int, action: str, pressed: bool) -> None:
        """A button has gone down or up."""
        if (grip := (player, action)) not in self._grips:
            self._carry_out(player, action, pressed)
        elif pressed:
            self.game.latched ^= {grip}
            self._carry_out(player, action, grip in self.game.latched)

    def _carry_out(self, player: int, action: str, pressed: bool) -> None:
        if not self.over and any(action == each.name for each in self.game.offered_actions):
            if self._reporter is not None:
                self._reporter.send(Input(self.steps * STEP_S, player, action, pressed))
            if not (pressed and self.peer is not None and self.peer.forward(player, action)):
                self.game.on_action(player, action, pressed)
            self._publish()

    def take_presses(self) -> Iterator[tuple[int, str, bool]]:
        """The actions that real devices' buttons have asked for: player, name, and whether down."""
        for player, seat in enumerate(self.seats):
            for button, pressed in seat.hookup.take_presses() if seat.hookup else ():
                for action in on_buttons(self.game.offered_actions)[button : button + 1]:
                    yield player, action.name, pressed

    def hear(self, packet: Packet | None) -> None:
        """Take a packet from the other machine. Its last one, or None, ends the match here too."""
        if (peer := self.peer) is None:
            return
        if packet is None:
            peer.take_last_word(self.steps / STEP_HZ)
        else:
            peer.hear(packet)
        if peer.ended_s is not None:
            self._publish()
            self._end()

    @property
    def is_settled(self) -> bool:
        """It is over, and any other machine has had its last word."""
        return self.over and (self.peer is None or self.peer.ended_s is not None)

    def hold(self, held: bool) -> None:
        """While it is held, nothing reaches a motor."""
        if held and not self._held:
            self._held = True
            self.game.on_pause()
            while self.game.latched:  # after the pause has made it void, so that nothing is thrown
                self._carry_out(*self.game.latched.pop(), False)
            self.stop_outputs()
        self._held = held

    def stop_outputs(self) -> None:
        for seat in self.seats:
            seat.stop()

    def result(self, timing: Timing | None = None) -> Result:
        game = self.game
        seconds, counts = self.steps / STEP_HZ, dict(sorted(self._counts.items()))
        if self.peer is None:
            digest = hashlib.sha256(repr((self.steps, game.scores)).encode())
            for body in game.world.bodies:
                digest.update(struct.pack("<14d", *body.pose, *body.velocity, *body.spin_rad_s))
        else:  # two machines agree on what happened, but not to the step on where things are
            digest = hashlib.sha256(repr((game.scores, counts)).encode())
            seconds = self.peer.host_seconds or seconds
        return Result(
            game=game.name,
            seconds=seconds,
            finished=game.finished,
            winner=None if game.winner is None else game.winner + 1,
            scores=game.whole_scores(),
            events=counts,
            state_hash=digest.hexdigest()[:16],
            seed=self._seed,
            servo=timing,
            race_s=game.race_s,
        )

    def _do_slow_work(self) -> None:
        if self.steps == self._next_tick:
            self._next_tick += self._tick_steps
            for seat in self._swinging:
                seat.note_swing(self.steps * STEP_S)
            self.game.on_tick()
            for player, seat in enumerate(self.seats):
                for action, pressed in seat.bot.tick() if seat.bot else ():
                    self.act(player, action, pressed)
            self._publish()
        if self.steps == self._next_sync and self.peer is not None:
            self._next_sync += _SYNC_STEPS
            self.peer.listen()
            self._publish()
            self.peer.answer()
        if self.steps >= self._last_step:
            self._end()
        elif self.steps == self._next_frame:
            self._send_frame()
        self._plan_next_stop()

    def _plan_next_stop(self) -> None:
        self._next_stop = min(self._next_tick, self._next_frame, self._next_sync, self._last_step)

    def _end(self) -> None:
        self.over = True
        self._send_frame()
        self.stop_outputs()
        if self.peer is not None:
            self.peer.close()

    def _publish(self) -> None:
        """Pass on what the rules have just done: questions, events and the end if they set one."""
        game = self.game
        while game.thoughts:
            self._thinker.ask(game.thoughts.pop(0))
        if game.finished:
            self._last_step = min(self._limit_step, max(round(game.end_s * STEP_HZ), self.steps))
            self._next_stop = min(self._next_stop, self._last_step)
        else:
            self._last_step = self._limit_step  # a reset takes the end back
        if game.events:
            for event in game.events:
                self._announce(event)
                if self.peer is not None:
                    self.peer.tell(event)
            game.events.clear()
        while self.peer is not None and self.peer.events:
            self._announce(self.peer.events.pop(0))

    def _announce(self, event: Event) -> None:
        self._counts[event.name] += 1
        if self._reporter is None:
            return
        self._reporter.send_event(event)
        own, others = touch_of(self.game.touches, event.name)
        for player, seat in enumerate(self.seats):
            cue = own if event.player in (player, None) else others
            if cue is not None and not (self._held or self.over):
                seat.play(cue, event.time_s, event.strength)

    def _send_frame(self) -> None:
        if self._reporter is not None:
            self._next_frame = self.steps + STEP_HZ // FRAME_HZ
            self._reporter.send_frame(self.steps / STEP_HZ, is_last=self.over)


def simulate(request: Start, output: Callable[[Record], None] | None = None) -> Result:
    """Play a whole match between bots as fast as possible."""
    try:
        result = Match(request, output).simulate()
    except (Exception, SystemExit) as error:
        raise ArcadeError(explain_stop(error)) from error
    if output is not None:
        output(result)
    return result


def explain_stop(error: BaseException) -> str:
    if isinstance(error, ArcadeError) and not isinstance(error, FaultError):
        return describe_failure(error)
    if isinstance(error, OutOfReachError):
        return f"The match stopped: {error}"
    return f"The match stopped, with all forces and motors off: {describe_failure(error)}"

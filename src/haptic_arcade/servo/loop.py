"""The servo: owns the devices, runs one match at a time by the clock, and waits on nothing."""

import gc
import sys
import time

from msgspec import structs

from haptic_arcade.devices.pads import PAD_RATE_HZ, Pads, Press
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo import messages
from haptic_arcade.servo.audition import Audition, try_pad
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.match import Match, explain_stop
from haptic_arcade.servo.messages import Command, Report
from haptic_arcade.servo.pacer import Pacer
from haptic_arcade.servo.peer.packets import Packet
from haptic_arcade.servo.stock import Stock
from haptic_arcade.servo.thinking import ThinksElsewhere
from haptic_arcade.servo.warm_up import announcing_compiles

# About five seconds of frames. Past it the match waits, so that nothing goes unrecorded.
MAX_BACKLOG_BYTES = 1 << 19
FORCES_BUTTON, STATUS_BUTTON = "rightstick", "leftstick"
# In exchanges: a quarter of a second, and two seconds.
GAUGE_EVERY, LOOK_EVERY = PAD_RATE_HZ // 4, 2 * PAD_RATE_HZ


def _status_of(match: Match) -> str:
    people = [player for player, seat in enumerate(match.seats) if seat.info.is_person] or [0]
    if len(people) == 1:
        return str(match.game.status(people[0]))
    return "\n".join(f"Player {player + 1}: {match.game.status(player)}" for player in people)


class Servo:
    def __init__(self, link: Link[Command], pads: Pads) -> None:
        self._link, self._pads = link, pads
        self._match: Match | None = None
        self._thinker = ThinksElsewhere()
        self._stock = Stock(self._tell_now)
        self._exchanges = 0
        # Looking for devices takes milliseconds, which only the match behind the menu can spare.
        self._is_in_menu = False
        self._pacer = Pacer(STEP_HZ)
        self._paused = self._stalled = self._stop_asked = False
        self._held = messages.Held(False)
        self._strengths = messages.Strengths(1.0, {})
        self._start: messages.Start | None = None
        self._early: list[Packet | None] = []
        """From another machine, for the match that is about to start."""
        # It outlasts the match, since whoever stopped them may have put their device down.
        self._forces_on = True
        self._audition: Audition | None = None

    def run(self) -> None:
        """Serve until the main process goes. However this ends, every output is off."""
        self._stock.look()
        self._announce_devices()
        try:
            while True:
                try:
                    self._serve_once()
                except LinkClosedError:
                    self.stop_outputs()
                    if self._is_felt:
                        print(
                            "The main process has gone. All forces and motors are off.",
                            file=sys.stderr,
                        )
                    return
                except (Exception, SystemExit) as error:  # a game may raise anything
                    self._end_match(messages.Failed(explain_stop(error)))
        finally:
            self.stop_outputs()
            self._stock.rack.close()
            self._thinker.close()

    @property
    def _is_felt(self) -> bool:
        """Somebody has a hand in the match."""
        return self._match is not None and any(seat.info.is_person for seat in self._match.seats)

    def stop_outputs(self) -> None:
        self._audition = None
        if self._match is not None:
            self._match.stop_outputs()
        for pad in self._pads.places:
            pad.stop()
        self._stock.stop()

    def _serve_once(self) -> None:
        match = self._match
        if match is not None and (match.is_settled or self._stop_asked):
            self._end_match(None)
        elif match is None and self._start is not None:
            request, self._start = self._start, None
            self._begin_match(request)
        elif match is not None and not (self._held.held or match.over):
            self._play(match)
        else:
            time.sleep(1 / PAD_RATE_HZ)
            for seat in match.seats if match else ():
                if seat.hookup is not None:
                    seat.hookup.device.rest(1 / PAD_RATE_HZ)
            self._exchange()

    def _play(self, match: Match) -> None:
        tick, wait = match.tick, self._pacer.wait
        steps_per_tick = STEP_HZ // match.rate_hz
        ticks = range(match.rate_hz // PAD_RATE_HZ)
        gc.disable()
        try:
            with self._pacer.running():
                while not (match.over or self._held.held or self._stop_asked):
                    for _ in ticks:
                        tick(wait() * steps_per_tick)
                    self._exchange()
        finally:
            self.stop_outputs()
            gc.enable()

    def _begin_match(self, request: messages.Start) -> None:
        pads = {pad.number: pad for pad in self._pads.present}
        self._stop_asked, self._is_in_menu = False, request.purpose == "backdrop"
        self._held = messages.Held(False)
        self._tell_now(messages.Begun(request))
        request = self._stock.with_best_device(request)
        with announcing_compiles(lambda text: self._tell_now(messages.Opening(text))):
            self._match = Match(
                request, self._link.queue, pads, self._thinker, self._tell_peer, self._stock.open
            )
        self._pacer = Pacer(self._match.rate_hz)
        self._apply_strengths()
        for packet in self._early:
            self._match.hear(packet)
        self._review_hold()
        self._link.flush()

    def _tell_now(self, report: Report) -> None:
        """Before work that keeps the loop from its next exchange."""
        self._link.queue(report)
        self._link.flush()

    def _tell_peer(self, packet: Packet) -> None:
        self._link.queue(messages.Told(packet))

    def _end_match(self, failure: messages.Failed | None) -> None:
        self.stop_outputs()
        self._thinker.forget()
        for pad in self._pads.places:
            pad.sense_motion(False)
        match, self._match = self._match, None
        if failure is not None:
            self._link.queue(failure)
        elif match is not None:
            self._link.queue(match.result(self._pacer.timing()))

    def _exchange(self) -> None:
        """Hear from the pads, the thinker and the main process, and send what is waiting."""
        link = self._link
        presses = self._pads.poll()
        if self._pads.changed:  # first, since an unplugged pad lets go of all its buttons
            self._announce_devices()
        for press in presses:
            self._press(press)
        self._tend_devices()
        self._tend_audition()
        self._thinker.poll()
        for command in link.receive():
            self._obey(command)
        peer = self._match and self._match.peer
        if self._held.held or link.backlog_bytes > MAX_BACKLOG_BYTES or (peer and peer.holds_us):
            self._review_hold()
        link.flush()

    def _tend_devices(self) -> None:
        self._exchanges += 1
        match = self._match
        if self._exchanges % LOOK_EVERY == 0 and self._is_in_menu and self._stock.look():
            self._announce_devices()
        if not self._stock.rack.devices:
            return
        hookups = {
            player: seat.hookup
            for player, seat in enumerate(match.seats if match else ())
            if seat.hookup
        }
        self._stock.idle(1 / PAD_RATE_HZ, [hookup.device for hookup in hookups.values()])
        if match is not None:
            for press in match.take_presses():
                self._act(match, messages.Act(*press))
            if self._exchanges % GAUGE_EVERY == 0 and not self._held.held:
                for player, hookup in hookups.items():
                    self._link.queue(hookup.gauge(player, match.steps / STEP_HZ))

    def _tend_audition(self) -> None:
        if self._audition is None:
            return
        if self._is_felt and not self._held.held:
            self._audition.stop()
            self._audition = None
        elif not self._audition.go_on(self._strengths.overall):
            self._audition = None

    def _announce_devices(self) -> None:
        self._pads.changed = False
        pads = (messages.PadInfo(p.number, p.name, p.abilities.motors) for p in self._pads.present)
        self._link.queue(messages.Found(tuple(pads), self._stock.known))
        self._apply_strengths()
        self._review_hold()

    def _review_hold(self) -> None:
        if self._match is None:
            return
        reason = ""
        if self._stalled or self._link.backlog_bytes > MAX_BACKLOG_BYTES:
            reason = "The window is not responding."
        for player, seat in enumerate(self._match.seats):
            if seat.pad is not None and not seat.pad.connected:
                reason = f"Player {player + 1}'s gamepad is unplugged. Plug it in to go on."
        if (peer := self._match.peer) is not None:
            peer.hold(self._paused or bool(reason))
            reason = peer.holds_us if peer.fault else reason or peer.holds_us
        held = messages.Held(self._paused or bool(reason), reason)
        if held != self._held:
            if peer is not None and peer.fault:
                self._link.queue(messages.Refused(peer.fault))
            self._held = held
            self._match.hold(held.held)
            self._link.queue(held)

    def _apply_strengths(self) -> None:
        for pad in self._pads.places:
            pad.tune(self._strengths.pads, self._strengths.pad_thresholds)
        strength = self._strengths.overall * self._forces_on
        self._stock.may_push = strength > 0
        for seat in self._match.seats if self._match else ():
            seat.set_strength(strength)

    def _switch_forces(self) -> None:
        self._forces_on = not self._forces_on
        self._apply_strengths()
        self.stop_outputs()
        if self._match is not None and not self._forces_on:
            self._match.game.on_forces_stopped()
        self._link.queue(messages.Forces(self._forces_on))

    def _press(self, press: Press) -> None:
        if press.pressed and press.button == FORCES_BUTTON:
            self._switch_forces()
        if press.pressed and self._link.backlog_bytes < MAX_BACKLOG_BYTES:
            self._link.queue(messages.PadPressed(press.button))
        if (match := self._match) is not None:
            for player, seat in enumerate(match.seats):
                is_asked = press.pressed and press.button == STATUS_BUTTON and not self._paused
                if is_asked and seat.pad is press.pad:
                    self._link.queue(messages.Status(str(match.game.status(player))))
                for action in match.game.offered_actions if seat.pad is press.pad else ():
                    if action.button == press.button:
                        self._act(match, messages.Act(player, action.name, press.pressed))

    def _act(self, match: Match, act: messages.Act) -> None:
        if (self._held.held and act.pressed) or act.player >= len(match.seats):
            return
        if match.seats[act.player].info.source == "peer":
            return  # it was meant for the match before, in which the seats were otherwise
        before = structs.asdict(match.game.settings)
        match.act(act.player, act.action, act.pressed)
        after = structs.asdict(match.game.settings)
        if changed := {key: value for key, value in after.items() if value != before[key]}:
            self._link.queue(messages.Retuned(changed))

    def _obey(self, command: Command) -> None:
        match command:
            case messages.Start():
                self._start, self._stop_asked, self._early = command, True, []
            case messages.Heard(packet) if self._start is not None:
                self._early.append(packet)
            case messages.SwitchForces():
                self._switch_forces()
            case messages.Stop():
                self._start, self._stop_asked = None, True
            case messages.Pause(paused):
                self._paused = paused
                self._review_hold()
            case messages.Stalled(stalled):
                self._stalled = stalled
                self._review_hold()
            case messages.Strengths():
                self._strengths = command
                self._apply_strengths()
            case messages.TryPad(number, motor) if self._forces_on:
                for pad in self._pads.present:
                    if pad.number == number and pad.abilities.motors:
                        try_pad(pad, motor, self._strengths.overall)
            case messages.TryCue(cue) if self._forces_on:
                self._audition = Audition(cue, self._pads.present)
            case _ if self._match is not None:
                self._pass_to_match(self._match, command)

    def _pass_to_match(self, match: Match, command: Command) -> None:
        seats = match.seats
        match command:
            case messages.Look(right, up):
                for seat in seats:
                    seat.face(right, up)
            case messages.Point(player, at, time_s) if player < len(seats):
                if (pointer := seats[player].pointer) is not None:
                    age_s = time.perf_counter() - time_s
                    pointer.point(at, match.steps / STEP_HZ - age_s, age_s)
            case messages.Steer(player, right, up, boost) if player < len(seats):
                seats[player].keys = (right, up, boost)
            case messages.Walk(player, right, up) if player < len(seats):
                seats[player].walk(right, up)
            case messages.Turn(player, turn) if player < len(seats):
                if (pointer := seats[player].pointer) is not None:
                    pointer.turn(turn)
            case messages.Heard(packet):
                match.hear(packet)
            case messages.Act():
                self._act(match, command)
            case messages.AskStatus():
                self._link.queue(messages.Status(_status_of(match)))

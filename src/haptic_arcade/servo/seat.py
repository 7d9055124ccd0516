"""A seat: one player's hand, the device that they feel it through, and what moves it."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING

from haptic_arcade.devices.device import Abilities, Shaker
from haptic_arcade.devices.virtual import VirtualHandle, simulated
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.errors import FaultError
from haptic_arcade.games.game import AnyGame
from haptic_arcade.games.signals import NOW, SIGNALS
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, scaled
from haptic_arcade.servo.guide import Guide
from haptic_arcade.servo.leads import BotLead, Led, LedArm, PointerLead
from haptic_arcade.servo.mapping import Mapping, facing_sign
from haptic_arcade.servo.records import SeatFrame, SeatInfo
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.servo.sticks import (
    AimingStickLead,
    StickLead,
    ThrowingStickLead,
    TiltingStickLead,
)
from haptic_arcade.tracks import STILL, Cue, Levels, Mixer

if TYPE_CHECKING:
    from haptic_arcade.devices.hardware import Hardware
    from haptic_arcade.devices.pads import Pad
    from haptic_arcade.servo.hookup import Hookup

# Stands in for a device with no force of its own. Its rate keeps transients visible on the scope.
NOMINAL = Abilities(sensed_axes=3, rate_hz=1000)
BOOST_BUTTON = "a"
# A game's lasting hum would otherwise hide the guide's pulses.
GUIDED_HUM_SHARE = 0.4
# The guide gives way to a cue for this long at most. The rest of a longer one is its fading.
LONGEST_HUSH_S = 0.3


def abilities_of(spec: SeatSpec, hardware: Hardware | None) -> Abilities:
    if hardware is not None:
        return hardware.abilities
    return VIRTUAL_KINDS[spec.virtual].abilities if spec.virtual else NOMINAL


class Seat:
    def __init__(
        self,
        spec: SeatSpec,
        game: AnyGame,
        player: int,
        seed: int,
        rate_hz: int,
        pad: Pad | None,
        hardware: Hardware | None,
    ) -> None:
        assert spec.source is not None, "seats are settled before a match is made"
        hand, reach = game.hands[player]
        abilities = abilities_of(spec, hardware)
        self.pad = pad
        self.mixer = Mixer()
        self.guide: Guide | None = None
        self._cue_ends_s = 0.0
        self.mapping = Mapping(hand, reach, abilities, rate_hz)
        self.keys = (0.0, 0.0, False)
        self._strength = 1.0
        self._game, self._player, self._hand, self._reach = game, player, hand, reach
        self._facing = 1.0
        self._sensed_turn: Vec3 | None = None
        self._swing = swing = game.swings[player] if reach.throws else None
        if swing is not None:
            swing.flick_m_s = abilities.flick_m_s * self.mapping.scale

        led: Led = hand
        self.handle: VirtualHandle | None = None
        if spec.virtual:
            self.handle = simulated(VIRTUAL_KINDS[spec.virtual])
            led = LedArm(self.handle, self.mapping)
        self.bot = self.pointer = None
        self.stick: StickLead | None = None
        self.hookup: Hookup | None = None
        if hardware is not None:
            from haptic_arcade.servo import hookup  # noqa: PLC0415 - it loads the board's driver

            self.hookup = hookup.Hookup(hardware, self.mapping, hand)
        elif spec.source == "bot":
            bot = game.bot(player, spec.level, random.Random(f"{seed}/{player}"))
            self.bot = BotLead(bot, led, 1 / game.tick_hz, self._walk_on if reach.is_pose else None)
        elif spec.source == "peer":
            hand.hold(None)
        elif spec.source == "mouse":
            self.pointer = PointerLead(reach, led, swing)
        elif reach.is_pose:
            self.stick = AimingStickLead(reach, led, hand, pad.motion if pad else None)
        elif reach.tilt_rad:
            self.stick = TiltingStickLead(reach, led, hand, pad.motion if pad else None)
        elif swing is not None:
            self.stick = ThrowingStickLead(reach, led, hand, swing)
        else:
            self.stick = StickLead(reach, led, hand)
        if pad is not None and (reach.tilt_rad or reach.is_pose):
            pad.sense_motion(True)
        # A pointer or a stick reports its own swing, which no wall cuts short.
        self.swings_by_hand = reach.throws and not (self.pointer or self.stick)

        self._shakers = [Shaker(each) for each in (self.handle, pad, hardware) if each is not None]
        real = pad or hardware
        name = real.name if real else spec.source.capitalize()
        name = "Over the network" if spec.source == "peer" else name
        name = f"{spec.level.capitalize()} bot" if self.bot else name
        self.info = SeatInfo(
            seat=str(spec),
            name=f"{name} on {self.handle.name}" if self.handle else name,
            source=spec.source,
            reach=reach,
            peak_force_n=abilities.peak_force_n,
            feels_vibration=real is not None and real.abilities.motors > 0,
            buttons=abilities.buttons,
            scale=self.mapping.scale,
        )

    def set_strength(self, strength: float) -> None:
        self._strength = strength
        self.mapping.set_strength(strength)

    def face(self, right: Vec3, up: Vec3) -> None:
        if self.handle is None:  # a virtual one's lead already follows the screen
            self.mapping.face(right)
        if self._reach.is_pose:
            self._facing = self._reach.on_screen(right, up)[0][0]
        if self.stick is not None:
            self.stick.face(right, up)
        if self.pointer is not None and self._swing is not None:
            self._swing.forget()  # the pointer is about to be moved, and that is no flick
        if self.guide is not None:
            self.guide.face(self._directions(right, up))

    def _directions(self, right: Vec3, up: Vec3) -> list[tuple[float, float]]:
        """A pointer or a stick follows the screen. A device is at most turned round to face it."""
        reach = self._reach
        if self.pointer is None and self.stick is None:
            sign = facing_sign(reach, right)
            right, up = scaled(reach.axes[0], sign), scaled(reach.axes[-1], sign)
        return reach.on_screen(right, up)

    def play(self, cue: Cue, time_s: float, strength: float) -> None:
        self.mixer.play(cue, time_s, strength)
        self._cue_ends_s = max(self._cue_ends_s, time_s + min(cue.duration_s, LONGEST_HUSH_S))
        self.vibrate(time_s)

    def play_signal(self, name: str, time_s: float) -> None:
        """The motors leave out one that would blur a cue of the game's, unless it cannot wait."""
        if time_s >= self._cue_ends_s or name == NOW:
            self.mixer.play(SIGNALS[name].cue, time_s)

    def walk(self, right: float, up: float) -> None:
        """In the directions of the screen."""
        self._walk_on(self._facing * right, self._facing * up)

    def _walk_on(self, right: float, forward: float) -> None:
        size = max(math.hypot(right, forward), 1.0)
        self._game.walks[self._player] = right / size, forward / size

    def sense_turn(self, _time_s: float) -> None:
        turn = self.handle.read_turn() if self.handle else ZERO
        turn = self.hookup.device.turn if self.hookup else turn
        if turn != self._sensed_turn:
            self._sensed_turn, self._hand.turn = turn, self.mapping.turn_to_world(turn)

    def note_swing(self, time_s: float) -> None:
        if self._swing is not None:
            self._swing.note(time_s, self._hand.position)

    def frame(self, time_s: float) -> SeatFrame:
        """The slow work of a seat: steer by the stick, and mix and send the motor levels."""
        if self.mapping.tripped:
            raise FaultError(f"the force for {self.info.name} is not a finite number")
        if self.hookup is not None:
            self.hookup.watch(time_s)
        if self.stick is not None:
            pad, (right, up, boost) = self.pad, self.keys
            if pad is not None and self._reach.is_pose:
                self.walk(*pad.left_stick)
                right, up = pad.right_stick
            elif pad is not None:
                right, up, boost = *pad.stick, BOOST_BUTTON in pad.held
            self.stick.steer(right, up, boost, time_s)
        return SeatFrame(self.vibrate(time_s), self.mapping.take_samples())

    def vibrate(self, time_s: float) -> Levels:
        if self.info.source == "peer":
            return STILL
        cue_left, cue_right = self.mixer.levels_at(time_s)
        force_left, force_right = self.mapping.take_unshown_levels()
        hum_left, hum_right = self._game.hums[self._player]
        if not (0 <= hum_left <= 1 and 0 <= hum_right <= 1):
            raise FaultError(f"the hum for {self.info.name} is not two levels from 0 to 1")
        if self.guide is not None:
            hum_left, hum_right = GUIDED_HUM_SHARE * hum_left, GUIDED_HUM_SHARE * hum_right
        left, right = max(cue_left, force_left, hum_left), max(cue_right, force_right, hum_right)
        tapped = self.mixer.take_tap(time_s)
        for shaker in self._shakers:
            shaker.shake((left, right), self._strength, time_s, tapped)
        return left, right

    def stop(self) -> None:
        """Zero its outputs. If play goes on, force ramps in again."""
        for shaker in self._shakers:
            shaker.device.stop()
        self.mapping.restart()
        if self.stick is not None:
            self.stick.restart()
        if self._swing is not None:
            self._swing.forget()

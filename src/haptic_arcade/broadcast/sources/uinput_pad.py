"""The virtual pad on Linux: a uinput twin of the real one."""

import contextlib
import ctypes
import fcntl
import select
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import evdev
from evdev import ecodes, ff

from haptic_arcade.broadcast.sources.effects import Effect, Effects, Ramp
from haptic_arcade.broadcast.sources.evdev_pad import (
    VIRTUAL_PHYS,
    Event,
    GrabbedPad,
    waiting_events,
)
from haptic_arcade.broadcast.sources.watcher import Reading, Watcher
from haptic_arcade.errors import ArcadeError, FaultError

UINPUT = "/dev/uinput"
# What the kernel offers for a real gamepad.
MOST_EFFECTS = 16
FEEDBACK = (
    ecodes.FF_RUMBLE,
    ecodes.FF_PERIODIC,
    ecodes.FF_SINE,
    ecodes.FF_TRIANGLE,
    ecodes.FF_SQUARE,
    ecodes.FF_GAIN,
)
# Effects start and end with no event to wake us.
LONGEST_WAIT_S = 0.01
# From linux/uinput.h. Each END is the number after its BEGIN.
_BEGIN_UPLOAD, _BEGIN_ERASE = 200, 202
_WRITES, _READS_AND_WRITES = 1 << 30, 3 << 30


class UinputPad(Watcher):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        with contextlib.ExitStack() as held:
            self._real = held.enter_context(contextlib.closing(GrabbedPad()))
            self._twin = _twin_of(self._real)
            held.callback(_destroy, self._twin)
            with self._explaining():
                self._pass_on(self._real.state())
            super().__init__(held.pop_all())
        self.name = f"a virtual pad for {self._real.device.name} ({self._real.device.path})"
        self._effects, self._clock = Effects(), clock

    def _watch(self, timeout_s: float) -> list[Reading]:
        with self._explaining():
            select.select([self._real.device, self._twin], [], [], min(timeout_s, LONGEST_WAIT_S))
            now_s, readings = self._clock(), []
            for event in waiting_events(self._twin):
                self._obey(event, now_s)
                readings.append(Reading(self._effects.levels(now_s)))
            self._pass_on(self._real.input_events())
            levels = self._effects.levels(now_s)
            self._real.rumble(levels, now_s)
        return [*readings, Reading(levels)]

    def _pass_on(self, events: list[Event]) -> None:
        for event in events:
            self._twin.write(*event)

    def _obey(self, event: Event, now_s: float) -> None:
        kind, code, value = event
        if (kind, code) == (ecodes.EV_UINPUT, ecodes.UI_FF_UPLOAD):
            with self._answering(_BEGIN_UPLOAD, ff.UInputUpload(value)) as upload:
                self._effects.upload(upload.effect.id, _effect_of(upload.effect), now_s)
        elif (kind, code) == (ecodes.EV_UINPUT, ecodes.UI_FF_ERASE):
            with self._answering(_BEGIN_ERASE, ff.UInputErase(value)) as erase:
                self._effects.erase(erase.effect_id)
        elif (kind, code) == (ecodes.EV_FF, ecodes.FF_GAIN):
            self._effects.gain = value / 0xFFFF
        elif kind == ecodes.EV_FF:
            self._effects.play(code, value, now_s)

    @contextlib.contextmanager
    def _answering(self, begin: int, request: Any) -> Iterator[Any]:
        """The game waits until the END. python-evdev's own calls leave out the request's id."""
        subject = ctypes.sizeof(request) << 16 | ord("U") << 8
        fcntl.ioctl(self._twin.fd, _READS_AND_WRITES | subject | begin, request)
        try:
            yield request
        finally:
            request.retval = 0
            fcntl.ioctl(self._twin.fd, _WRITES | subject | begin + 1, request)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FaultError(
                f"{self._real.device.name} was unplugged, or has failed ({error.strerror}). "
                "Connect it, and start again."
            ) from error


def _twin_of(real: GrabbedPad) -> Any:
    """It has the same name and ids, by which games know the layout of its buttons."""
    # The kernel has smoothed the real axes already.
    axes: Any = [(axis, limits._replace(fuzz=0)) for axis, limits in real.axes.items()]
    try:
        return evdev.UInput(
            {ecodes.EV_KEY: real.buttons, ecodes.EV_ABS: axes, ecodes.EV_FF: FEEDBACK},
            name=real.device.name[:79],
            devnode=UINPUT,
            phys=VIRTUAL_PHYS,
            max_effects=MOST_EFFECTS,
            **real.device.info._asdict(),
        )
    except (evdev.UInputError, OSError) as error:
        if not Path(UINPUT).exists():
            raise ArcadeError(f"There is no {UINPUT}. Run `sudo modprobe uinput`.") from error
        raise ArcadeError(
            f"Cannot make a virtual pad: {error}. For permission, run `sudo modprobe uinput` "
            f"and `sudo setfacl -m u:$USER:rw {UINPUT}`."
        ) from error


def _destroy(twin: Any) -> None:
    """This fails any request that a game is waiting on, and so lets the game go on."""
    # python-evdev would close its own view of the twin first, which waits behind such a request.
    view, twin.device = twin.device, None
    twin.close()
    if view is not None:
        view.close()


def _effect_of(raw: ff.Effect) -> Effect:
    delay_s, length_s = raw.ff_replay.delay / 1000, raw.ff_replay.length / 1000
    if raw.type == ecodes.FF_RUMBLE:
        rumble = raw.u.ff_rumble_effect
        levels = rumble.strong_magnitude / 0xFFFF, rumble.weak_magnitude / 0xFFFF
        return Effect(levels, delay_s, length_s)
    # A pad cannot follow a wave, so both motors run at its height.
    wave = raw.u.ff_periodic_effect
    height, envelope = abs(wave.magnitude) / 0x7FFF, wave.envelope
    attack = Ramp(envelope.attack_length / 1000, envelope.attack_level / 0x7FFF)
    fade = Ramp(envelope.fade_length / 1000, envelope.fade_level / 0x7FFF)
    return Effect((height, height), delay_s, length_s, attack, fade)

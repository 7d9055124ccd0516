"""Where a track is felt: a device with motors, or lines on standard output."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from haptic_arcade.devices.device import Device, Shaker
from haptic_arcade.devices.kinds import REAL_KINDS, Address
from haptic_arcade.errors import ArcadeError, FaultError
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.servo.seat_spec import SeatSpec, parse_seat
from haptic_arcade.tracks import STILL, Levels

STDOUT = "stdout"
_CURE = "Plug in a gamepad, or name a device or stdout with --output."


class Output(Protocol):
    name: str
    period_s: float
    """How often it needs tending."""

    def change(self, levels: Sequence[Levels], time_s: float) -> None:
        """For each of three controllers. A device takes the first."""

    def tap(self, time_s: float) -> None: ...

    def tend(self, time_s: float) -> None: ...


class Lines:
    name, period_s = "standard output", 0.1

    def change(self, levels: Sequence[Levels], time_s: float) -> None:
        print(",".join(f"{level:g}" for pair in levels for level in pair), flush=True)

    def tap(self, time_s: float) -> None:
        return

    def tend(self, time_s: float) -> None:
        return


class Motors:
    def __init__(self, device: Device, strength: float, keep_up: Callable[[float], object]) -> None:
        if not device.abilities.motors:
            raise ArcadeError(f"{device.name} has no vibration motors. {_CURE}")
        self.name, self.period_s = device.name, 1 / device.abilities.rate_hz
        self._shaker, self._strength, self._keep_up = Shaker(device), strength, keep_up
        self._levels = STILL

    def change(self, levels: Sequence[Levels], time_s: float) -> None:
        self._levels = levels[0]
        self._shaker.shake(self._levels, self._strength, time_s)

    def tap(self, time_s: float) -> None:
        self._shaker.shake(self._levels, self._strength, time_s, tapped=True)

    def tend(self, time_s: float) -> None:
        """A vibration that is not renewed expires."""
        self._shaker.shake(self._levels, self._strength, time_s)
        self._keep_up(self.period_s)
        if not self._shaker.device.connected:
            raise FaultError(f"{self.name} was unplugged.")


def _pad(stack: contextlib.ExitStack, number: int | None, strengths: Strengths) -> Motors | None:
    from haptic_arcade.devices.pads import Pads  # noqa: PLC0415 - it loads SDL

    pads = stack.enter_context(contextlib.closing(Pads()))
    for pad in pads.present:
        if pad.number == number or (number is None and pad.abilities.motors):
            pad.tune(strengths.pads, strengths.pad_thresholds)
            return Motors(pad, strengths.overall, lambda _period_s: pads.poll())
    return None


def _rig(stack: contextlib.ExitStack, address: Address, strength: float) -> Motors:
    from haptic_arcade.devices.rack import Rack  # noqa: PLC0415 - few need it

    if not REAL_KINDS[address.kind].vibrates:
        raise ArcadeError(f"{address.title} has no vibration motors. {_CURE}")
    device = stack.enter_context(contextlib.closing(Rack())).open(address, may_push=False)

    def keep_up(period_s: float) -> None:
        device.poll(period_s)
        device.push((0.0, 0.0, 0.0))

    return Motors(device, strength, keep_up)


def _device(stack: contextlib.ExitStack, spec: SeatSpec, strengths: Strengths) -> Motors:
    if spec.device is not None:
        return _rig(stack, spec.device, strengths.overall)
    if spec.virtual is not None:
        from haptic_arcade.devices import virtual, virtual_kinds  # noqa: PLC0415 - few need it

        handle = virtual.simulated(virtual_kinds.VIRTUAL_KINDS[spec.virtual])
        return Motors(handle, strengths.overall, lambda _period_s: None)
    if spec.source not in (None, "pad"):
        raise ArcadeError(f"The {spec.source} seat has no vibration motors. {_CURE}")
    if pad := _pad(stack, spec.pad_number, strengths):
        return pad
    from haptic_arcade.devices.rack import known_devices  # noqa: PLC0415 - few need it

    for address in known_devices() if spec.source is None else ():
        if REAL_KINDS[address.kind].vibrates:
            return _rig(stack, address, strengths.overall)
    raise ArcadeError(f"No {spec if spec.source else 'device with motors'} was found. {_CURE}")


@contextlib.contextmanager
def open_output(seat: str | None, strengths: Strengths) -> Iterator[Output]:
    """By default the first gamepad that rumbles. However the block ends, the motors stop."""
    with contextlib.ExitStack() as stack:
        is_lines = seat is not None and seat.strip().lower() == STDOUT
        yield Lines() if is_lines else _device(stack, parse_seat(seat), strengths)

"""devices test and devices stiffness."""

import contextlib
import math
import sys
import time
from collections.abc import Callable
from typing import Any

from haptic_arcade.cli.device_list import Outcome
from haptic_arcade.cli.headless import await_result
from haptic_arcade.cli.terminal import panel, say
from haptic_arcade.devices.board.handles import BoardHandle
from haptic_arcade.devices.board.tap import RumbleTap
from haptic_arcade.devices.rack import Rack, known_devices
from haptic_arcade.devices.stiffness import Wall, local_spring_n_m
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.display.preferences import load_preferences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games import sampler
from haptic_arcade.servo.messages import Gauge, Report, Start
from haptic_arcade.servo.records import SAMPLE_WIDTH, Frame, Header
from haptic_arcade.servo.seat_spec import SeatSpec, parse_seat
from haptic_arcade.servo.session import Session
from haptic_arcade.servo.spawn import spawned_servo

# With nobody to press Ctrl-C, a test ends after this.
UNATTENDED_S = 3.0
MEASURE_S = 1.0
RAIL_CELLS = 45
REDRAW_S = 0.05


def _chosen(seat: str | None) -> SeatSpec:
    if seat is not None:
        return parse_seat(seat)
    if not (known := known_devices()):
        raise ArcadeError(
            "No device that has been set up is present. Run `haptic-arcade devices setup`, or "
            "name a seat, such as virtual:hapkit."
        )
    return SeatSpec("device", device=known[0])


class _Dials:
    """Follows the sampler's reports, and draws them."""

    def __init__(self, spec: SeatSpec, draw: Callable[[list[str]], None]) -> None:
        self.facts: dict[str, Any] = {"seat": str(spec), "largest_force_n": 0.0, "felt": []}
        if spec.virtual:
            abilities = VIRTUAL_KINDS[spec.virtual].abilities
            stiffness_n_m = abilities.stiffness_n_m * bool(abilities.driven_axes)
            self._note(Gauge(0, abilities.rate_hz, abilities.delay_s, stiffness_n_m, ""))
        self._draw, self._drawn_s, self._scale = draw, -math.inf, 1.0

    def __call__(self, report: Report) -> None:
        facts = self.facts
        if isinstance(report, Header):
            facts["name"], self._scale = report.seats[0].name, report.seats[0].scale
        elif isinstance(report, Gauge):
            self._note(report)
        elif isinstance(report, Frame) and (samples := report.seats[0].samples):
            _, x, y, z, *force_n = samples[-SAMPLE_WIDTH:]
            feeling = report.readouts.get("wall") or report.readouts.get("zone", "free space")
            facts["position_m"] = [round(each / self._scale, 5) for each in (x, y, z)]
            facts["force_n"] = force_n
            facts["largest_force_n"] = max(facts["largest_force_n"], round(math.hypot(*force_n), 3))
            facts["felt"] = sorted({*facts["felt"], feeling})
            if report.time_s - self._drawn_s > REDRAW_S:
                self._drawn_s = report.time_s
                self._draw(self._lines(x, feeling))

    def link_line(self) -> str:
        if "delay_ms" not in self.facts:
            return "no delay is measured"
        line = "{rate_hz} readings a second, delay {delay_ms:.1f} ms"
        line += ", walls of {stiffness_n_m} N/m" * bool(self.facts["stiffness_n_m"])
        return line.format(**self.facts)

    def _note(self, gauge: Gauge) -> None:
        self.facts |= {
            "rate_hz": round(gauge.rate_hz),
            "delay_ms": round(gauge.delay_s * 1e3, 2),
            "stiffness_n_m": round(gauge.stiffness_n_m),
        }

    def _lines(self, x: float, feeling: str) -> list[str]:
        third = RAIL_CELLS // 3
        rail = list("#" + "~" * third + " " * third + "/" * third + "#")
        cell = round((x / sampler.HALF_M + 1) * (RAIL_CELLS + 1) / 2)
        rail[min(max(cell, 0), RAIL_CELLS + 1)] = "O"
        facts = self.facts
        return [
            f"{facts['name']}: move it from side to side. Ctrl-C ends the test.",
            "",
            f"  wall {'texture':^{third + 1}}{'free':^{third}}{'spring':^{third + 1}} wall",
            f"       {''.join(rail)}",
            "",
            f"Feeling   {feeling}",
            "Position  " + "".join(f"{1e3 * each:+8.1f}" for each in facts["position_m"]) + " mm",
            "Force     "
            + "".join(f"{each:+8.2f}" for each in facts["force_n"])
            + " N   (right, forward, up)",
            f"Link      {self.link_line()}",
        ]


def try_out(seat: str | None, seconds: float | None, *, as_json: bool) -> Outcome:
    """It is a match like any other, so it has the same guard and the same watchdogs."""
    if seconds is None and (as_json or not sys.stderr.isatty()):
        seconds = UNATTENDED_S
    if seat is not None and seat.lower().startswith("tap:") and seat[4:]:
        return _try_tap(seat[4:], seconds)
    spec, strengths = _chosen(seat), load_preferences().strengths
    with spawned_servo() as child, panel() as draw, Session(child) as session:
        session.listeners.append(dials := _Dials(spec, draw))
        session.send(strengths)
        session.send(Start(sampler.__file__, (spec,), seconds=seconds))
        timing = await_result(session).servo
    assert timing is not None
    facts: dict[str, Any] = dials.facts | {"loop_hz": timing.rate_hz}
    return facts, (
        f"{facts['name']}: {dials.link_line()}. The loop ran at {timing.rate_hz:.0f} Hz. "
        f"Felt: {', '.join(facts['felt'])}; up to {facts['largest_force_n']:.2f} N."
    )


def _bar(pin: int, level: float) -> str:
    return f"A{pin} {level:4.0%} {'#' * round(40 * level)}"


def _try_tap(port: str, seconds: float | None) -> Outcome:
    count, peaks, until_s = 0, [0.0] * 6, seconds or math.inf
    with contextlib.closing(Rack()) as rack, panel() as draw:
        tap, started_s = RumbleTap(rack.board(port)), time.monotonic()
        while (elapsed_s := time.monotonic() - started_s) < until_s:
            time.sleep(REDRAW_S)
            for _, levels in (rows := tap.poll()):
                peaks = list(map(max, peaks, levels))
            count += len(rows)
            if rows:
                draw([_bar(pin, level) for pin, level in enumerate(rows[-1][1])])
    facts = {
        "seat": f"tap:{port}",
        "rate_hz": round(count / elapsed_s),
        "peaks": [round(each, 3) for each in peaks],
    }
    shares = ", ".join(f"{each:.0%}" for each in peaks)
    return facts, f"{facts['rate_hz']} readings a second. Peaks: {shares}."


def measure_stiffness(seat: str | None) -> Outcome:
    spec, spring_n_m = _chosen(seat), None
    if spec.device is not None:
        with contextlib.closing(Rack()) as rack:
            say(spec.device.opening)
            device = rack.open(spec.device)
            device.idle(MEASURE_S)
            abilities, delay_s = device.abilities, device.delay_s
            wall, advice = device.wall_at(delay_s), device.trouble or device.advice
            if isinstance(device, BoardHandle):
                spring_n_m = local_spring_n_m(abilities, delay_s)
    elif spec.virtual:
        abilities, advice = VIRTUAL_KINDS[spec.virtual].abilities, ""
        delay_s, wall = abilities.delay_s, Wall(abilities.stiffness_n_m, abilities.damping_n_s_m)
    if not (spec.device or spec.virtual) or not abilities.driven_axes:
        raise ArcadeError(f"{spec} gives no force, so it has no stiffness. Name a force device.")
    facts = {
        "seat": str(spec),
        "delay_ms": round(delay_s * 1e3, 2),
        "stiffness_n_m": round(wall.stiffness_n_m),
        "damping_n_s_m": round(wall.damping_n_s_m + wall.stiffness_n_m * wall.lead_s, 2),
        "spring_n_m": round(spring_n_m or wall.stiffness_n_m),
        "rendered_by": "host" if spring_n_m is None else "board",
        "advice": advice,
    }
    text = (
        "{seat}\n"
        "Delay    {delay_ms:.1f} ms, from a position to the force that answers it\n"
        "Walls    {stiffness_n_m} N/m and {damping_n_s_m:g} N·s/m, rendered by the {rendered_by}\n"
        "Springs  up to {spring_n_m} N/m\n"
        "Every game applies this by itself, and follows the delay as it changes.\n{advice}"
    )
    return facts, text.format(**facts).strip()

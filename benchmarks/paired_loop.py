"""The servo's loop and an empty one, taking turns in one process while a window draws.

Lateness on a shared machine swings more from second to second than between any two loops, so only
short turns compare them fairly. Run as: python -m benchmarks.paired_loop GAME SEAT SECONDS
"""

import json
import multiprocessing
import socket
import sys
from types import SimpleNamespace

from haptic_arcade.servo.link import Link
from haptic_arcade.servo.messages import Command, Start
from haptic_arcade.servo.pacer import Pacer
from haptic_arcade.servo.seat_spec import parse_seat

TURN_S = 0.05


class TakingTurns:
    """Stands in for the servo's pacer, and after each turn of its ticks runs as many empty ones."""

    def __init__(self, rate_hz):
        self._pacer = Pacer(rate_hz)
        self._ticks, self._turn_ticks = 0, round(TURN_S * rate_hz)
        self._counts = {"servo": self._pacer.late_counts, "empty": list(self._pacer.late_counts)}
        self.running, self.timing = self._pacer.running, self._pacer.timing

    def wait(self):
        self._ticks += 1
        if self._ticks % self._turn_ticks == 0:
            self._pacer.late_counts = self._counts["empty"]
            for _ in range(self._turn_ticks):
                self._pacer.wait()
            self._pacer.late_counts = self._counts["servo"]
        return self._pacer.wait()

    def figures(self):
        figures = {}
        for name, counts in self._counts.items():
            self._pacer.late_counts = counts
            figures[f"{name}_late_us_p99"] = self._pacer.timing().late_us_p99
        return figures


def serve(connection, figures):
    from haptic_arcade.devices.pads import Pads
    from haptic_arcade.servo import loop

    made = []

    def make_pacer(rate_hz):
        made.append(TakingTurns(rate_hz))
        return made[-1]

    loop.Pacer = make_pacer
    loop.Servo(Link(connection, Command), Pads()).run()
    figures.put(made[-1].figures())


def main(game, seat, seconds):
    from haptic_arcade.display.arcade import Arcade
    from haptic_arcade.display.preferences import Preferences
    from haptic_arcade.display.screen import Screen
    from haptic_arcade.servo.session import Session
    from haptic_arcade.servo.spawn import Child

    context = multiprocessing.get_context("spawn")
    (ours, theirs), figures = socket.socketpair(), context.SimpleQueue()
    process = context.Process(target=serve, args=(theirs, figures))
    process.start()
    theirs.close()
    handle = SimpleNamespace(kill=process.kill, wait=process.join, returncode=0)
    seats = (parse_seat(seat), parse_seat("bot"))
    request = Start(game, seats, 1, seconds, windowed=True)
    screen = Screen()
    with Session(Child(handle, ours, socket.socket())) as session:
        Arcade(screen, session, Preferences(), request, once=True).run()
    screen.close()
    print(json.dumps(figures.get()))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]))

"""Every game on every kind of seat, through each real driver and its stand-in."""

import time
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.devices.calibration import Calibration, Joint
from haptic_arcade.devices.kinds import REAL_KINDS, Address, parse_address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.games.catalog import BUILT_IN
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.seat_spec import Source
from support import lockstep, rigs, vendors
from support.matches import request as match_request
from support.matches import samples_of
from support.stock_haply import StockHaply
from support.terminals import Served, SliderBoard
from support.twins import Twins
from support.virtual_wheel import RANGE_RAD, VirtualWheel

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = [*BUILT_IN, str(EXAMPLES / "brick_breaker.py")]
RIGS = {"hapkit": rigs.Hapkits, "pantograph": rigs.Pantograph, "tilt": rigs.TiltBoard}
VENDORS = {"phantom": vendors.Touch, "forcedimension": vendors.Omega}
VENDORS["inverse3"] = vendors.InverseService
SEATS = ["mouse", "keys", "pad", "bot", *(f"virtual:{kind}" for kind in VIRTUAL_KINDS), *REAL_KINDS]
LEAN_M = 0.02


class Player:
    """Leans to one side or the other, on whatever the seat is."""

    def __init__(self, seat, fixtures):
        self.seat, self.pads, self.device, self.wait = seat, {}, None, lambda _seconds: None
        closing, monkeypatch = fixtures("closing"), fixtures("monkeypatch")
        self._handle = None
        if seat == "pad":
            self._pad, self._poll = fixtures("plug")(), fixtures("pads").poll
            self.pads = {pad.number: pad for pad in fixtures("pads").present}
        elif seat in RIGS:
            cable = lockstep.Cable(RIGS[seat]())
            self.device, self._handle = lockstep.opened(cable, seat), cable.rig.handle
            self.wait = cable.wait
        elif seat in VENDORS:
            self._vendor = closing(VENDORS[seat](fixtures("tmp_path"), monkeypatch))
            self.device = closing(Rack()).open(parse_address(self._vendor.seat))
        elif seat == "haply":
            served = closing(Served(StockHaply()))
            self._handle = served.device.handle
            self.device = closing(Rack()).open(parse_address(served.set_up("haply")))
        elif seat == "wheel":
            self._handle = closing(VirtualWheel(monkeypatch)).handle
            joints = (Joint(rad_per_count=RANGE_RAD / 65536, is_reversed=True), Joint())
            build = Calibration(kind="wheel", identity="Test Wheel", joints=joints, torque_n_m=2.5)
            self.device = closing(Rack()).open_with(Address("wheel"), build)
        elif seat == "driver":
            self._slider = (served := closing(Served(SliderBoard()))).device
            address = parse_address(f"driver:{EXAMPLES / 'slider_driver.py'}:{served.port}")
            self.device = closing(Rack()).open(address)
        if self.device is not None:
            self.seat = str(self.device.address)
            self.wait = self.wait if seat in RIGS else time.sleep

    def lean(self, match, side):
        seat = match.seats[0]
        if seat.pointer is not None:
            reach = seat.info.reach
            at = np.add(reach.centre, np.multiply(reach.axes[0], side * reach.half_m[0] / 2))
            seat.pointer.point(tuple(at), match.steps / STEP_HZ)
        elif self.pads:
            self._pad.tilt(side, 0), self._pad.aim(side, 0), self._poll()
        elif self.device is None:
            seat.keys = (side, 0.0, False)
        elif self._handle is not None:
            self._handle.grip(5)
            self._handle.lead((side * LEAN_M, 0, 0), 0.05)
        elif self.seat.startswith("driver"):
            self._slider.position_mm = 1000 * side * LEAN_M
        else:
            self._vendor.place((side * LEAN_M, 0, 0))


def test_the_matrix_has_every_kind_of_seat():
    assert {*get_args(Source)} - {"device", "peer"} <= {*SEATS}


@pytest.mark.parametrize("seat", SEATS)
def test_every_game_follows_this_seat_with_guarded_forces(seat, request, compilers):
    player = Player(seat, request.getfixturevalue)
    for game in GAMES:
        records, start = [], match_request(player.seat, "bot", game=game)
        match = Match(start, records.append, player.pads, open_device=lambda _: player.device)
        info, steps = match.seats[0].info, STEP_HZ // match.rate_hz

        def rightward_m(records=records, info=info):
            frames = [each for each in records if hasattr(each, "poses")]
            return (samples_of(frames)[:, 1:4] - info.reach.centre) @ info.reach.axes[0]

        for side in (1, -1):
            player.lean(match, side)
            for _ in range(300):
                for _ in range(match.rate_hz // 40):
                    match.tick(steps)
                    player.wait(1 / match.rate_hz)
                has_moved = np.ptp(rightward_m()) > 1e-3 if seat == "bot" else False
                if has_moved or side * rightward_m()[-1] > 0.05 * info.reach.half_m[0]:
                    break
            else:
                pytest.fail(f"in {game} the hand never followed")
        forces_n = samples_of([each for each in records if hasattr(each, "poses")])[:, 4:]
        assert np.linalg.norm(forces_n, axis=1).max() <= info.peak_force_n + 1e-4
        match.stop_outputs()


@pytest.mark.parametrize(
    ("game", "seats", "words"),
    [
        ("air-hockey", ("mouse", "mouse"), "the same device"),
        ("air-hockey", ("pad:3", "bot"), "No gamepad was found"),
        ("shuffleboard", ("hapkit:A", "tilt:A"), "the same device"),
        ("battle-pong", ("mouse", "keys"), "needs the whole keyboard"),
    ],
)
def test_a_pairing_that_cannot_work_says_why(game, seats, words):
    with pytest.raises(ArcadeError, match=words):
        Match(match_request(*seats, game=game), None, {})


@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_a_seat_on_another_machine_plays_or_is_told_why_not(game, run):
    if game in ("air-hockey", "shuffleboard", "battle-pong"):
        assert not any(Twins(game, 0.02).play(0.5).faults)
    else:
        done = run("play", game, "--headless", "--host", "127.0.0.1:47999")
        assert done.returncode == 1
        assert "network" in done.stderr

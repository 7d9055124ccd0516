"""Each seed's game on its own rig: a bot's arm holds the handle, and the real driver senses it."""

import random

import numpy as np
import pytest

from haptic_arcade.servo.leads import BotLead, LedArm
from haptic_arcade.servo.match import Match
from support import lockstep, rigs
from support.matches import request, samples_of

pytestmark = pytest.mark.usefixtures("compilers")


def played(rig, game, seats, until, most_s, delay_s=0.004, **settings):
    cable, records = lockstep.Cable(rig, delay_s), []
    rack = lockstep.racked(cable)
    match = Match(
        request(*seats, game=game, **settings),
        records.append,
        {},
        open_device=lambda address: lockstep.opened(cable, address.kind, address.unit, rack),
    )
    leads = [
        BotLead(
            match.game.bot(player, "hard", random.Random(1)),
            LedArm(handle, seat.mapping),
            1 / match.game.tick_hz,
        )
        for player, (seat, handle) in enumerate(zip(match.seats, rig.handles, strict=False))
    ]
    for tick in range(1000 * most_s):
        match.tick(4)
        if tick % (1000 // match.game.tick_hz) == 0:
            for lead in leads:
                for action, pressed in lead.tick():
                    if action == "grip":
                        rig.pins.grip = pressed
            if until(match.result()):
                break
        for press in match.take_presses():
            match.act(*press)
        cable.wait(0.001)
    assert until(match.result()), match.result()
    assert not any(seat.hookup and seat.hookup.notice for seat in match.seats)
    return match, [record for record in records if type(record).__name__ == "Frame"]


def test_air_hockey_on_two_hapkits_that_share_a_board(monkeypatch):
    rig, outputs = rigs.Hapkits(2), []
    monkeypatch.setattr("haptic_arcade.devices.board.handles.build_of", rig.calibration)
    rig.watchers.append(lambda: outputs.append((*rig.pins.torques, *rig.pins.highs[:2])))
    seats = ("hapkit:lockstep", "hapkit:lockstep:2")
    match, frames = played(
        rig,
        "air-hockey",
        seats,
        lambda result: result.events.get("hit", 0) >= 5,
        15,
        mode="classic",
    )
    assert np.all(np.abs(outputs).max(axis=0) > 0.05), "both motors pushed, and both buzzed"
    assert all(np.ptp(samples_of(frames, player)[:, 1]) > 0.1 for player in range(2))
    assert [seat.info.name for seat in match.seats] == ["Hapkit", "Hapkit 2"]


@pytest.mark.parametrize("encoders", [False, True])
def test_shuffleboard_on_the_pantograph_with_its_grip_switch(encoders):
    match, frames = played(
        rigs.Pantograph(encoders),
        "shuffleboard",
        ("pantograph:lockstep", "bot"),
        lambda result: result.events.get("throw"),
        8,
    )
    assert np.abs(samples_of(frames)[:, 4:]).max() > 0.5
    [puck] = match.game.table.in_play
    slide_m = puck.velocity[1] ** 2 / (2 * match.game.table.friction * 9.81)
    assert 4.0 < slide_m < 6.5


def test_the_maze_on_the_tilt_board():
    rig, duties = rigs.TiltBoard(), []
    rig.watchers.append(lambda: duties.append(rig.pins.duties[:]))
    played(
        rig,
        "ghost-maze",
        ("tilt:lockstep",),
        lambda result: result.finished,
        20,
        levels=2,
        ghost_level=1,
    )
    assert rig.taps >= 1
    assert np.all(np.mean(duties, axis=0) > 0.005)

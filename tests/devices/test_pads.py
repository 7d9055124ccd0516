import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.devices.device import VIBRATION_EXPIRY_S
from haptic_arcade.devices.pads import WRITE_GAP_S
from haptic_arcade.devices.sdl import sdl2
from support.matches import Table
from support.virtual_pad import VirtualPad

FULL = 0xFFFF


def wait(pads, clock, seconds):
    for _ in range(round(seconds / 0.004)):
        clock.now_s += 0.004
        pads.poll()


def test_a_pad_is_found_when_plugged_in_and_returns_to_its_own_number(pads, plug):
    first, second = plug("One"), plug("Two")
    assert [(pad.number, pad.name) for pad in pads.present] == [(1, "One"), (2, "Two")]
    first.unplug()
    second.unplug()
    pads.poll()
    assert pads.present == []
    plug("Two")
    assert [(pad.number, pad.name) for pad in pads.present] == [(2, "Two")]


def test_twin_pads_get_names_of_their_own_and_a_pad_without_rumble_says_so(pads, plug):
    plug("Twin")
    plug("Twin", rumbles=False)
    found = [(pad.name, pad.abilities.motors) for pad in pads.present]
    assert found == [("Twin", 2), ("Twin (2)", 0)]


def test_the_stick_has_a_dead_zone_and_a_flick_is_one_press(pads, plug):
    pad = plug()
    pad.tilt(0.1, 0)
    assert pads.poll() == []
    assert pads.present[0].stick == (0, 0)
    pad.tilt(0, 1)
    assert [press.button for press in pads.poll()] == ["stick_dpup"]
    assert pads.present[0].stick == pytest.approx((0, 1), abs=1e-3)
    pad.tilt(0, 0.9)
    assert pads.poll() == []


def test_rumble_is_paced_and_always_delivers_its_last_state(pads, clock):
    times = []
    pad = VirtualPad(on_rumble=lambda *_: times.append(clock.now_s)).plug()
    pads.poll()

    @given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=40))
    def check(changes):
        for levels in changes:
            pads.present[0].vibrate(levels, 0)
            wait(pads, clock, 0.004)
        wait(pads, clock, 3 * WRITE_GAP_S)
        assert [(0, 0), *pad.calls][-1] == tuple(round(level * FULL) for level in changes[-1])

    check()
    assert min(late - early for early, late in pairwise(times)) >= WRITE_GAP_S - 1e-9
    pads.present[0].detach()


def test_a_buzz_shorter_than_the_gap_is_still_felt(pads, plug, clock):
    pad = plug()
    for level in (0.1, 1.0, 0.0):
        pads.present[0].vibrate((level, level), 0)
    wait(pads, clock, 0.1)
    assert pad.calls[1:] == [(FULL, FULL), (0, 0)]


def test_a_refused_write_is_tried_again(pads, plug, clock):
    pad = plug()
    pads.present[0].vibrate((1, 1), 0)
    pad.refuses = True
    pads.present[0].vibrate((0, 0), 0)
    wait(pads, clock, 0.05)
    pad.refuses = False
    wait(pads, clock, 0.05)
    assert pad.calls == [(FULL, FULL), (0, 0)]


def test_a_refused_stop_is_tried_again(pads, plug, clock):
    pad = plug()
    pads.present[0].vibrate((1, 1), 0)
    pad.refuses = True
    pads.present[0].stop()
    pad.refuses = False
    wait(pads, clock, 0.05)
    assert pad.calls[-1] == (0, 0)


def test_rumble_that_is_not_renewed_stops(pads, plug, clock):
    pad = plug()
    pads.present[0].vibrate((1, 0), 0)
    wait(pads, clock, VIBRATION_EXPIRY_S + 2 * WRITE_GAP_S)
    assert pad.calls == [(FULL, 0), (0, 0)]


def test_sdl_is_given_the_expiry_too(pads, plug):
    pad = plug()
    pads.present[0].vibrate((1, 0), 0)
    time.sleep(VIBRATION_EXPIRY_S + 0.05)
    sdl2.SDL_GameControllerUpdate()
    assert pad.calls == [(FULL, 0), (0, 0)]


@pytest.mark.parametrize(("overall", "own"), [(1, 1), (1, 0.5), (0.5, 1.5), (0, 1)])
def test_a_hit_rumbles_the_pad_at_the_overall_times_its_own_strength(
    pads, plug, clock, overall, own
):
    pad = plug()
    pads.present[0].strength = own
    table = Table("pad", pads=pads.present, mode="classic")
    table.seat.set_strength(overall)
    table.shoot((0, -0.7), (0, -1.8))
    wait(pads, clock, 1)
    pad.calls.clear()
    for _ in range(100):
        table.play(0.004)
        wait(pads, clock, 0.004)
    [hit] = table.events("hit")
    assert max([(0, 0), *pad.calls])[0] / FULL == pytest.approx(
        hit.strength * overall * own, abs=1e-3
    )
    assert [(0, 0), *pad.calls][-1] == (0, 0)

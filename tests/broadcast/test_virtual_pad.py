"""Against stand-ins for Linux's input layer and for vgamepad. Neither has met the real thing."""

import os
import sys

import pytest

from haptic_arcade.broadcast.sources.vigem_pad import VigemPad
from haptic_arcade.broadcast.sources.virtual_pad import open_virtual_pad
from haptic_arcade.errors import ArcadeError, FaultError
from support import vigem

if sys.platform == "linux":
    from evdev import ecodes as codes

    from haptic_arcade.broadcast.sources import uinput_pad
    from support.input_kernel import PAD_IDS, Kernel


@pytest.fixture
def kernel(tmp_path, monkeypatch, clock, closing):
    if sys.platform != "linux":
        pytest.skip("evdev is Linux's")
    monkeypatch.setattr(uinput_pad, "UINPUT", os.devnull)  # any writable character device
    return closing(Kernel(tmp_path, monkeypatch, clock))


class Listener:
    def __init__(self, source, clock):
        self.source, self.levels, self._clock = source, [0, 0], clock

    def after(self, seconds=0.0):
        self._clock.now_s += seconds
        for controller, motor, intensity, *_ in self.source.read(0):
            assert controller == 0
            self.levels[motor] = round(intensity, 2)
        return tuple(self.levels)


@pytest.fixture
def linux(kernel, clock, closing):
    return Listener(closing(uinput_pad.UinputPad(clock)), clock)


def test_the_twin_is_like_the_pad_which_is_grabbed_until_the_close(kernel):
    kernel.pad.values[codes.EV_KEY, codes.BTN_B] = 1
    source, twin = open_virtual_pad("linux"), kernel.twin
    assert (twin.name, twin.ids, twin.buttons) == ("Test Pad", PAD_IDS, kernel.pad.buttons)
    assert twin.axes[codes.ABS_X] == (0, -32768, 32767, 0, 128, 0)
    assert twin.values[codes.EV_KEY, codes.BTN_B] == 1
    assert kernel.pad.is_grabbed
    assert kernel.pad.path in source.name
    source.close()
    source.close()
    assert not kernel.pad.is_grabbed
    assert not twin.is_present


def test_buttons_and_axes_pass_through_even_when_the_kernel_drops_events(kernel, linux):
    kernel.pad.move(codes.EV_KEY, codes.BTN_A, 1)
    kernel.pad.move(codes.EV_ABS, codes.ABS_X, -1234)
    assert linux.source.read(0) == []
    assert kernel.pad.values.items() <= kernel.twin.values.items()
    kernel.pad.values.update({(codes.EV_KEY, codes.BTN_A): 0, (codes.EV_ABS, codes.ABS_Z): 200})
    kernel.pad.emit(codes.EV_SYN, codes.SYN_DROPPED, 0)
    linux.after()
    assert kernel.pad.values.items() <= kernel.twin.values.items()


def test_an_effect_waits_its_delay_before_each_repeat_and_is_felt_on_the_pad(kernel, linux):
    kernel.upload(0, 0.8, 0.25, length_ms=100, delay_ms=50)
    assert linux.after() == (0, 0)
    assert not kernel.game_is_blocked
    kernel.play(0, repeats=2)
    assert linux.after() == (0, 0)
    on, off = (0.8, 0.25), (0, 0)
    for seconds, levels in zip(
        (0.04, 0.02, 0.08, 0.02, 0.05, 0.1, 0.06), (off, on, on, off, on, off, off), strict=True
    ):
        assert linux.after(seconds) == levels == kernel.motors


def test_overlapping_effects_add_up_under_the_gain_until_stopped_or_erased(kernel, linux):
    kernel.upload(0, 0.8, 0.2, length_ms=0)
    kernel.upload(5, 0.6, 0.2, length_ms=0)
    kernel.play(0)
    kernel.play(5)
    assert linux.after() == linux.after(1000) == (1, 0.4)
    kernel.set_gain(0.5)
    assert linux.after() == (0.7, 0.2)
    kernel.play(0, repeats=0)
    assert linux.after() == (0.3, 0.1)
    kernel.erase(5)
    kernel.play(5)
    assert linux.after() == kernel.motors == (0, 0)
    assert not kernel.game_is_blocked


def test_an_upload_changes_an_effect_that_is_playing_but_starts_none_that_ended(kernel, linux):
    kernel.upload(0, 1, 1, length_ms=100)
    kernel.play(0)
    linux.after()
    kernel.upload(0, 0.5, 0, length_ms=100)
    assert linux.after(0.09) == linux.after(0.09) == (0.5, 0)
    assert linux.after(0.02) == (0, 0)
    kernel.upload(0, 1, 1, length_ms=100)
    assert linux.after() == (0, 0)


def test_a_pulse_between_two_reads_is_not_lost(kernel, linux):
    kernel.upload(0, 1, 0, length_ms=65535)
    kernel.play(0)
    kernel.upload(0, 0, 0, length_ms=65535)  # as SDL stops
    assert [setting[:3] for setting in linux.source.read(0)] == [(0, 0, 1), (0, 0, 0)]


def test_a_wave_runs_both_motors_through_its_attack_and_fade(kernel, linux):
    kernel.upload_sine(0, -0.8, length_ms=1000, attack_ms=200, fade_ms=400)
    kernel.play(0)
    linux.after()
    heights = [linux.after(seconds) for seconds in (0.105, 0.005, 0.3, 0.48, 0.2)]
    assert heights == [(0.4, 0.4), (0.4, 0.4), (0.8, 0.8), (0.2, 0.2), (0, 0)]


def test_the_pad_rumbles_for_as_long_as_it_is_tended_and_no_longer(kernel, linux, clock):
    kernel.upload(0, 1, 1, length_ms=0)
    kernel.play(0)
    linux.after()
    for _ in range(50):
        clock.now_s += 0.06
        assert kernel.motors == (1, 1)
        assert linux.source.read(0) == []
    clock.now_s += 0.3
    assert kernel.motors == (0, 0)


def test_closing_stops_the_motors_and_frees_a_game_that_is_waiting(kernel, linux):
    kernel.upload(0, 1, 1, length_ms=0)
    kernel.play(0)
    assert linux.after() == kernel.motors == (1, 1)
    kernel.upload(1, 1, 1, length_ms=0)
    linux.source.close()
    assert kernel.motors == (0, 0)
    assert not kernel.game_is_blocked
    assert not kernel.twin.hung_closing


def test_a_bug_in_an_upload_still_lets_go_of_everything(kernel, linux, monkeypatch):
    kernel.upload(0, 1, 1, length_ms=0)
    kernel.play(0)
    linux.after()
    monkeypatch.setattr(uinput_pad, "_effect_of", lambda _raw: 1 / 0)
    kernel.upload(1, 1, 1, length_ms=0)
    with pytest.raises(ZeroDivisionError):
        linux.after()
    assert (kernel.motors, kernel.game_is_blocked, kernel.pad.is_grabbed) == ((0, 0), False, False)


def test_an_unplugged_pad_ends_at_zero_with_a_message(kernel, linux):
    kernel.upload(0, 1, 1, length_ms=0)
    kernel.play(0)
    linux.after()
    kernel.pad.is_present = False
    assert linux.after() == (0, 0)
    assert not kernel.twin.is_present
    with pytest.raises(FaultError, match="Test Pad was unplugged"):
        linux.after()


def test_a_pad_with_no_motors_is_second_choice_and_its_game_is_still_heard(kernel, clock, closing):
    kernel.pad.feedback.clear()
    better = kernel.add("Better Pad", [codes.BTN_A], kernel.pad.axes, [codes.FF_RUMBLE])
    source = open_virtual_pad("linux")
    source.close()
    assert "Better Pad" in source.name
    better.is_present = False
    listener = Listener(closing(uinput_pad.UinputPad(clock)), clock)
    kernel.upload(0, 1, 0.5, length_ms=0)
    kernel.play(0)
    assert listener.after() == (1, 0.5)


def test_a_second_broadcast_is_refused_and_never_takes_the_twin(kernel, linux):
    with pytest.raises(ArcadeError, match="Close the remapper"):
        open_virtual_pad("linux")
    kernel.pad.is_present = False
    with pytest.raises(ArcadeError, match="No gamepad was found"):
        open_virtual_pad("linux")


def test_no_uinput_or_no_permission_names_the_cure_and_frees_the_pad(kernel, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "access", lambda _path, _mode: False)
    with pytest.raises(ArcadeError, match="setfacl"):
        open_virtual_pad("linux")
    monkeypatch.setattr(uinput_pad, "UINPUT", str(tmp_path / "uinput"))
    with pytest.raises(ArcadeError, match=r"There is no .*modprobe uinput"):
        open_virtual_pad("linux")
    assert not kernel.pad.is_grabbed


@pytest.mark.parametrize(
    ("platform", "message"),
    [
        ("linux", "-m pip install evdev"),
        ("win32", "-m pip install vgamepad"),
        ("darwin", "tap:PORT"),
    ],
)
def test_a_missing_library_or_macos_names_the_cure(platform, message, monkeypatch):
    for name in ("evdev", "vgamepad"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ArcadeError, match=message):
        open_virtual_pad(platform)


@pytest.fixture
def bus(monkeypatch):
    bus = vigem.Bus()
    monkeypatch.setitem(sys.modules, "vgamepad", bus.module)
    return bus


@pytest.fixture
def real(plug):
    return plug()


@pytest.fixture
def windows(bus, real, clock, closing):
    return Listener(closing(VigemPad(lambda: bus.module, clock)), clock)


def test_on_windows_each_button_reaches_the_game_as_its_own_bit(bus, real, windows):
    names = "dpup dpdown dpleft dpright start back leftstick rightstick leftshoulder rightshoulder"
    # The guide button comes last, since SDL holds it down for a moment.
    for bit, name in [*enumerate(names.split()), *enumerate("abxy", 12), (10, "guide")]:
        real.press(name)
        windows.after()
        assert bus.reports[-1]["buttons"] == 1 << bit
        real.press(name, 0)


def test_on_windows_axes_keep_their_whole_travel_and_other_pads_are_ignored(bus, real, windows):
    real.tilt(0.05, 1)
    real.aim(-1, -0.5)
    real.squeeze("left", 0.25)
    real.squeeze("right", 1)
    other = type(real)("Another").plug()
    windows.after()
    other.press("a")
    windows.after()
    assert bus.reports[-1] == {
        "buttons": 0,
        "left": (1638, 32767),
        "right": (-32767, -16384),
        "left_trigger": pytest.approx(64, abs=1),
        "right_trigger": 255,
    }
    other.unplug()


def test_on_windows_rumble_is_heard_and_felt_until_the_close(bus, real, windows, clock):
    bus.rumble(255, 51)
    clock.now_s += 0.003
    heard = windows.source.read(0)
    assert [setting[:4] for setting in heard] == [(0, 0, 1, None), (0, 1, 0.2, None)]
    assert heard[0].age_s == pytest.approx(0.003)
    real.press("a")
    for _ in range(10):
        windows.after(0.1)
    assert set(real.calls) == {(0xFFFF, 0x3333)}
    windows.source.close()
    assert real.calls[-1] == (0, 0)
    assert (bus.callback, len(bus.targets), bus.reports[-1]) == (None, 0, vigem.AT_REST)


def test_on_windows_an_unplugged_pad_ends_at_zero_though_another_arrives(bus, real, windows):
    bus.rumble(255, 255)
    assert windows.after() == (1, 1)
    real.unplug()
    other = type(real)().plug()
    assert windows.after() == (0, 0)
    with pytest.raises(FaultError, match="unplugged"):
        windows.after()
    assert not other.calls
    other.unplug()


def test_on_windows_a_failing_driver_stops_the_motors(bus, real, windows):
    bus.rumble(255, 255)
    windows.after()
    bus.is_running = False
    real.press("a")
    assert windows.after() == real.calls[-1] == (0, 0)
    with pytest.raises(FaultError, match="ViGEmBus"):
        windows.after()


def test_on_windows_no_pad_or_no_driver_names_the_cure(bus, plug):
    with pytest.raises(ArcadeError, match="HidHide"):
        open_virtual_pad("win32")
    plug()
    bus.is_running = False
    with pytest.raises(ArcadeError, match=r"BUS_NOT_FOUND.*Install"):
        open_virtual_pad("win32")

"""AHAP, .haptic and Android's waveforms."""

import json

import numpy as np
import pytest

from haptic_arcade import Track, load_cue, read_track, write_track
from support.tracks import grid, read_text, refusal, sample

DESIGNS = {
    "ahap": ["17_points", "Boing", "Bounce", "CatPurring", "Heartbeats", "Oscillate", "Spawn"],
    "haptic": [
        "17_points",
        "Achievement_1",
        "Button_Press_Default_A",
        "CarEngine",
        "DoorKnock",
        "valid_required_v1",
    ],
}


def event(time_s, duration_s=None, **settings):
    kind = "HapticContinuous" if duration_s else "HapticTransient"
    named = [{"ParameterID": key, "ParameterValue": value} for key, value in settings.items()]
    fields = {"Time": time_s, "EventType": kind, "EventParameters": named}
    return {"Event": fields | ({"EventDuration": duration_s} if duration_s else {})}


def heavy(time_s, duration_s=None, **settings):
    return event(time_s, duration_s, **{"HapticIntensity": 1, "HapticSharpness": 0} | settings)


def curve(name, time_s, *points):
    listed = [{"Time": at_s, "ParameterValue": value} for at_s, value in points]
    fields = {"ParameterID": f"Haptic{name}Control", "Time": time_s}
    return {"ParameterCurve": fields | {"ParameterCurveControlPoints": listed}}


def parameter(name, time_s, value):
    fields = {"ParameterID": f"Haptic{name}Control", "Time": time_s, "ParameterValue": value}
    return {"Parameter": fields}


def ahap(*entries):
    return json.dumps({"Version": 1.0, "Pattern": entries}, indent=1)


def clip(*points, major=1):
    amplitude = [
        dict(zip(("time", "amplitude", "emphasis"), each, strict=False)) for each in points
    ]
    envelopes = {"envelopes": {"amplitude": amplitude}}
    return json.dumps({"version": {"major": major}, "signals": {"continuous": envelopes}})


@pytest.mark.parametrize(
    ("entries", "wanted"),
    [
        ([heavy(0, HapticIntensity=0.5)], {0: (0.25, 0), 0.039: (0.25, 0), 0.04: (0, 0)}),
        ([heavy(0, hapticsharpness=7)], {0.019: (0, 1), 0.02: (0, 0)}),
        ([heavy(0, HapticSharpness=0.5)], {0.029: (1, 1), 0.03: (0, 0)}),
        ([event(0), event(1, 1)], {0: (0.5, 0.5), 1: (0.5, 0.5)}),
        ([heavy(0, 8e4), curve("Intensity", 0, (0, 0), (8e4, 1))], {2e4: (0.25, 0)}),
        ([heavy(1, 1, HapticSharpness=0.5)], {0.99: (0, 0), 1: (1, 0.5), 2: (0, 0)}),
        (
            [heavy(0, 9), curve("Intensity", 1, (1, 0), (3, 1)), parameter("Intensity", 6, 0.5)],
            {1.5: (1, 0), 2: (0, 0), 3: (0.5, 0), 5: (1, 0), 7: (0.25, 0)},
        ),
        (
            [curve("Intensity", 2, (1, 1)), curve("Intensity", 0, (0, 0), (4, 1)), heavy(0, 9)],
            {1: (0.25, 0), 2.5: (0.5, 0), 3.5: (1, 0)},
        ),
        (
            [parameter("Intensity", 0, 0.5), parameter("Sharpness", 0, 1), heavy(1), heavy(2, 1)],
            {1: (0, 0.25), 2.5: (0, 0.25)},
        ),
        (
            [heavy(0, 2, AttackTime=1, ReleaseTime=1)],
            {0.5: (0.5, 0), 1.5: (1, 0), 2.75: (0.25, 0), 3: (0, 0)},
        ),
        ([heavy(0, 0.5, DecayTime=1, Sustained=0)], {0.25: (0.75, 0), 0.5: (0, 0)}),
        (
            [heavy(0, 2, HapticIntensity=0.5), heavy(1, 2, HapticSharpness=1), heavy(1.5, 0.1)],
            {0.5: (0.25, 0), 1.2: (0.25, 1), 1.5: (1, 1), 2.5: (0, 1)},
        ),
    ],
)
def test_ahap_maps_to_two_motors_as_documented(tmp_path, entries, wanted):
    track = read_text(tmp_path, "a.ahap", ahap(*entries))
    for time_s, levels in wanted.items():
        assert track.levels_at(time_s) == pytest.approx(levels, abs=0.006), time_s


def test_haptic_maps_to_two_motors_and_its_emphasis_is_a_tap(tmp_path):
    text = clip((1, 0.2), (2, 0.4, {"amplitude": 0.9, "frequency": 1}), (3, 0.4))
    track = read_text(tmp_path, "a.haptic", text)
    found = [track.levels_at(time_s) for time_s in (0.9, 1.5, 2.01, 2.5, 3)]
    wanted = [(0, 0), (0.3, 0.3), (0.4, 0.9), (0.4, 0.4), (0, 0)]
    assert np.allclose(found, wanted, atol=0.002)
    assert load_cue(tmp_path / "a.haptic").taps_s == (2,)


@pytest.mark.parametrize("suffix", [".ahap", ".haptic"])
@pytest.mark.parametrize("name", [f"{k}/{n}.{k}" for k, names in DESIGNS.items() for n in names])
def test_every_sample_opens_and_keeps_its_shape_and_transients(tmp_path, name, suffix):
    track = read_track(sample(name))
    write_track(track, tmp_path / f"a{suffix}")
    again, seconds = read_track(tmp_path / f"a{suffix}"), track.duration_s + 0.1
    assert grid(track, seconds).max() > 0.2
    # In AHAP a transient cuts the curve beneath it, which moves the edge of one step.
    assert np.abs(grid(again, seconds) - grid(track, seconds)).mean() < 0.001
    found, wanted = (np.array(sorted(each.design.transients)) for each in (again, track))
    assert found == pytest.approx(wanted, abs=2e-4)


def test_one_design_in_both_formats_comes_out_alike():
    one, other = (grid(read_track(sample(f"{k}/17_points.{k}")), 16.1) for k in DESIGNS)
    assert np.abs(one - other).max() < 1 / 255
    assert one[8000] == pytest.approx((0.8, 0.8), abs=0.002)


def test_what_a_sample_loses_is_said(tmp_path):
    track = read_track(sample("ahap/Spawn.ahap"))
    assert track.notes == ("Dropped 1 audio event.",)
    assert "transient a short pulse" in write_track(track, tmp_path / "a.vtt")[0]


def test_a_written_ahap_keeps_to_apples_limits_and_has_curves(tmp_path):
    points = [(n / 2, n % 2) for n in range(150)]
    points[41] = (20.5, 1, {"amplitude": 1, "frequency": 0.5})
    write_track(read_text(tmp_path, "a.haptic", clip(*points)), tmp_path / "a.ahap")
    pattern = json.loads((tmp_path / "a.ahap").read_text())["Pattern"]
    events, curves = ([e[key] for e in pattern if key in e] for key in ("Event", "ParameterCurve"))
    assert max(each.get("EventDuration", 0) for each in events) == 30
    assert max(len(each["ParameterCurveControlPoints"]) for each in curves) == 16
    assert {each["ParameterCurveControlPoints"][0]["Time"] for each in curves} == {0}
    assert [each["Time"] for each in events if each["EventType"] == "HapticTransient"] == [20.5]


def test_a_faint_transient_is_raised_for_haptic_with_a_note(tmp_path):
    track = read_text(tmp_path, "a.ahap", ahap(heavy(0, 1), heavy(0.5, HapticIntensity=0.1)))
    assert "Raised 1 transient" in write_track(track, tmp_path / "a.haptic")[0]
    written = json.loads((tmp_path / "a.haptic").read_text())["signals"]["continuous"]["envelopes"]
    (point,) = (each for each in written["amplitude"] if "emphasis" in each)
    assert point["emphasis"]["amplitude"] == point["amplitude"] == 1


def test_a_lone_pulse_of_a_transients_length_becomes_one_again(tmp_path):
    write_track(read_text(tmp_path, "a.ahap", ahap(heavy(1), heavy(2, 1))), tmp_path / "a.csv")
    write_track(read_track(tmp_path / "a.csv"), tmp_path / "b.ahap")
    assert read_track(tmp_path / "b.ahap").design.transients == [(1, 1, 0)]


def test_android_gets_the_stronger_motor_in_255_steps(tmp_path):
    rows = [(0.1, 0, 0, 0.2), (0.2, 0, 1, 1), (0.25, 0, 0, 0), (0.5, 0, 1, 0)]
    write_track(Track.from_changes(rows), tmp_path / "a.json")
    written = json.loads((tmp_path / "a.json").read_text())
    assert written == {"timings": [100, 100, 300], "amplitudes": [0, 51, 255], "repeat": -1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_may_have_comments_trailing_commas_and_any_of_the_names(tmp_path, encoding):
    text = "// mine\n" + ahap(heavy(0, 1)).replace("}\n ]", "},\n ],")
    assert read_text(tmp_path, "a.json", text, encoding).levels_at(0.5) == (1, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ahap(heavy(0, 1))[:100], "line 7: the file is cut off"),
        (ahap(heavy(0, 1)).replace('"Time":', '"Time"'), "line 6: this is not JSON"),
        (
            '{"Pattern": [],\n"Metadata":' + "[" * 99_999 + "]" * 99_999 + "}",
            "line 2: it is nested",
        ),
        (ahap(heavy(0), heavy("soon")), "Pattern[1].Event.Time: expected `float`"),
        (ahap(heavy(-1)), "Pattern[0].Event.Time"),
        (ahap(heavy(0, 1e300)), "Pattern[0].Event.EventDuration"),
        (ahap(heavy(0, HapticIntensity=float("nan"))), "Pattern[0].Event.EventParameters[0]"),
        (ahap(heavy(0, 1)).replace("EventDuration", "Length"), "Pattern[0]: a continuous event"),
        (ahap(*[heavy(0, 1)] * 65), "at 0 s, over 64 events"),
        (clip(*((20 * n, n % 2) for n in range(4000))), "by 50020.0 s, as steps"),
        (ahap(heavy(0)).replace("1.0", "2.0"), "version 2"),
        ('{"Pattern": {}}', "Pattern: expected `array`"),
        (ahap(heavy(0)).replace("HapticTransient", "AudioCustom"), "has no haptics"),
        (clip((0, 0), (1, 1.5)), "envelopes.amplitude[1].amplitude: expected `float` <= 1"),
        (clip((1, 0), (0.5, 1)), "envelopes.amplitude[1]: its time is before"),
        (clip((0, 1), (1, 1), major=2), "version 2"),
        ('{"signals": {}}', "signals: object missing required field `continuous`"),
        ('{"timings": [1, 2], "amplitudes": [1]}', "2 timings but 1 amplitudes"),
        ('{"name": "other"}', "has no haptics"),
    ],
    ids=range(19),
)
def test_a_fault_is_refused_by_its_place(tmp_path, text, message):
    assert message in refusal(tmp_path, "a.ahap", text)

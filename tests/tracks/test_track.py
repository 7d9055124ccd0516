import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import haptic_arcade
from haptic_arcade import ArcadeError, Track, load_cue, read_track, write_track
from haptic_arcade.tracks.formats import SUFFIXES, text
from haptic_arcade.tracks.limits import MAX_MS
from haptic_arcade.tracks.spans import Spans
from haptic_arcade.tracks.track import BATCH
from support.tracks import ROWS, TRACK, grid, refusal

EXACT = [("a.vtt", "tx3g"), ("a.csv", "tx3g"), ("a.mp4", "tx3g"), ("a.mp4", "wvtt")]


@st.composite
def changes(draw, controllers=8, longest_ms=MAX_MS - 9):
    """For each motor, changes at least 2 ms apart and off the millisecond, that end in 0."""
    rows = []
    for channel in draw(st.sets(st.integers(0, 2 * controllers - 1), min_size=1, max_size=4)):
        slots = st.integers(0, 40) | st.integers(0, longest_ms // 3)
        slots = sorted(draw(st.sets(slots, min_size=2, max_size=12)))
        levels = [draw(st.floats(0.01, 1)), *(draw(st.floats(0, 1)) for _ in slots[2:]), 0.0]
        for slot, level in zip(slots, levels, strict=True):
            rows.append(((3 * slot + draw(st.floats(0, 0.9))) / 1000, *divmod(channel, 2), level))
    return rows


@given(changes(), st.permutations(EXACT))
def test_round_trips_keep_times_to_a_millisecond_and_levels_to_one_in_255(tmp_path, rows, route):
    track = Track.from_changes(rows)
    for step, (name, form) in enumerate(route):
        path = tmp_path / f"{step}{name}"
        assert write_track(track, path, form=form) == []
        track = read_track(path)
    assert track.notes == ()
    before = {}
    for time_s, controller, motor, level in rows:
        for shift_s, wanted in ((-0.001, before.get((controller, motor), 0)), (0.001, level)):
            found = track.levels_at(time_s + shift_s, controller)[motor]
            assert found == pytest.approx(wanted, abs=1 / 255)
        before[controller, motor] = level
    assert list(track.changes()) == list(Track.from_changes(rows).changes())


@given(changes(1, 900), st.sampled_from(["a.ahap", "a.haptic"]))
def test_the_designers_formats_keep_two_motors_levels(tmp_path, rows, name):
    track = Track.from_changes(rows)
    write_track(track, tmp_path / name)
    assert grid(read_track(tmp_path / name), 1) == pytest.approx(grid(track, 1), abs=1 / 255)


@pytest.mark.parametrize(("name", "form"), [*EXACT, ("a.txt", "tx3g")])
def test_a_track_of_many_batches_comes_back_whole(tmp_path, name, form):
    chance, count = np.random.default_rng(1), 3 * BATCH
    columns = np.arange(count) * 10, chance.integers(0, 4, count), chance.integers(0, 1001, count)
    track = Track.from_columns(*columns)
    write_track(track, tmp_path / name, form=form)
    assert list(read_track(tmp_path / name).changes()) == list(track.changes())


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), st.integers(0, 1000)), min_size=1)
)
def test_where_cues_overlap_the_strongest_wins(rows):
    starts, ends, levels = np.array(rows).T
    (spans := Spans()).add(starts, ends, np.zeros(len(rows), int), levels)
    wanted = [max((v for a, b, v in rows if a <= ms < b), default=0) / 1000 for ms in range(100)]
    assert grid(spans.mixed(), 0.1)[:, 0].tolist() == wanted


def test_a_level_holds_from_its_own_millisecond():
    times_s = (-math.inf, 0.249, 0.25, 1.0, 1.001, math.inf, math.nan)
    assert [TRACK.levels_at(at_s)[0] for at_s in times_s] == [0, 0, 0.5, 0.125, 0, 0, 0]
    assert list(TRACK.changes()) == ROWS
    assert (TRACK.controllers, TRACK.duration_s) == ([0, 1], 1.5)


def test_no_motor_is_left_running():
    track = Track.from_changes([(1, 0, 0, 1), (2, 0, 1, 1), (2.0002, 0, 1, 0.5)])
    assert list(track.changes())[-3:] == [(2, 0, 1, 0.5), (3, 0, 0, 0), (3, 0, 1, 0)]
    assert track.notes == (
        "Dropped 1 level that lasted under 1 ms.",
        "Stopped 2 motors left on, at 3.0 s.",
    )


@pytest.mark.parametrize("row", [(-1, 0, 0, 1), (0, 8, 0, 1), (0, 0, 0.5, 1), (0, 0, 0, math.nan)])
def test_a_change_out_of_range_is_named(row):
    with pytest.raises(ArcadeError, match="change 2 has the"):
        Track.from_changes([(0, 0, 0, 1), row])


def test_a_change_of_the_wrong_length_is_refused():
    with pytest.raises(ArcadeError, match="four numbers"):
        Track.from_changes([(0, 0, 1)])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cue_loads_from_any_format_and_an_empty_track_says_so(tmp_path, suffix):
    path = tmp_path / f"a{suffix.upper()}"
    write_track(
        Track.from_changes([(t, 0, m, v) for m in (0, 1) for t, v in ((0.1, 0.6), (0.3, 0))]), path
    )
    cue = load_cue(path)
    assert [cue.levels_at(at_s) for at_s in (0.09, 0.2, 0.3)] == [(0, 0), (0.6, 0.6), (0, 0)]
    assert cue.duration_s == 0.3
    write_track(Track.from_changes([]), path)
    assert "has no haptics" in refusal(tmp_path, path.name, path.read_bytes())


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b"[" * 9999])
def test_a_file_of_another_kind_is_refused(tmp_path, suffix, content):
    assert len(refusal(tmp_path, f"a{suffix}", content)) < len(str(tmp_path)) + 200


@pytest.mark.parametrize(
    "name", ["a.vtt", "a.csv", "a.txt", "a.ahap", "a.haptic", "a.json", "a.mp4"]
)
@given(
    edits=st.lists(st.tuples(st.floats(0, 0.999), st.binary(max_size=2)), min_size=1, max_size=3)
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path, name, edits):
    (path := tmp_path / name).unlink(missing_ok=True)
    write_track(TRACK, path, form="wvtt")
    data = bytearray(path.read_bytes())
    for share, new in edits:
        data[(at := int(share * len(data))) : at + max(len(new), 1)] = new
    path.write_bytes(data)
    try:
        track = read_track(path)
    except ArcadeError as error:
        assert name in str(error)  # noqa: PT017 - either outcome is allowed
    else:
        assert all(0 <= change.intensity <= 1 for change in track.changes())
        assert all(track.levels_at(track.duration_s, n) == (0, 0) for n in track.controllers)


@pytest.mark.parametrize("suffix", [".vtt", ".csv", ".ahap"])
def test_text_over_the_limit_is_refused_unread(tmp_path, suffix):
    with (path := tmp_path / f"a{suffix}").open("wb") as file:
        file.truncate(text.MAX_BYTES + 1)
    with pytest.raises(ArcadeError, match="limit of 256 MB"):
        read_track(path)


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("a.ahap", ["Dropped controller 1"]),
        ("a.json", ["Dropped controller 1", "Two motors became one"]),
        ("a.txt", ["Levels were taken every 10 ms"]),
    ],
)
def test_a_conversion_says_what_it_dropped(tmp_path, name, dropped):
    notes = write_track(TRACK, tmp_path / name)
    assert [note[: len(start)] for note, start in zip(notes, dropped, strict=True)] == dropped


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    (path := tmp_path / "a.vtt").write_text("mine")
    monkeypatch.setattr(text, "MAX_BYTES", 60)
    with pytest.raises(ArcadeError, match="Cannot write"):
        write_track(TRACK, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_nothing_is_written_over_its_input_by_any_name(tmp_path):
    write_track(TRACK, source := tmp_path / "a.csv")
    before, track = source.read_bytes(), read_track(source)
    (tmp_path / "soft.vtt").symlink_to(source)
    (tmp_path / "hard.png").hardlink_to(source)
    for write, name in (
        (write_track, "a.csv"),
        (write_track, "soft.vtt"),
        (haptic_arcade.plot_track, "hard.png"),
    ):
        with pytest.raises(ArcadeError, match="what is being read"):
            write(track.only(1), tmp_path / name)
    assert source.read_bytes() == before


@pytest.mark.parametrize("name", ["version-1.vtt", "version-1-tx3g.mp4", "version-1-wvtt.mp4"])
def test_version_1_opens_whole(request, name):
    assert list(read_track(request.path.with_name(name)).changes()) == ROWS


@given(changes(longest_ms=200), st.integers(0, 150), st.integers(1, 100))
def test_a_part_of_a_track_has_its_levels_and_is_still_outside(rows, start_ms, length_ms):
    track = Track.from_changes(rows)
    part = track.between(start_ms, start_ms + length_ms)
    for controller in track.controllers:
        for ms in range(260):
            whole = track.levels_at(ms / 1000, controller)
            is_inside = start_ms <= ms < start_ms + length_ms
            assert part.levels_at(ms / 1000, controller) == (whole if is_inside else (0, 0))


def test_a_motor_that_starts_at_the_limit_of_time_never_runs():
    track = Track.from_changes([*ROWS, (86_400, 2, 0, 1)])
    assert [each.controller for each in track.summary().motors] == [0, 1]

import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap.writer import Writer

from haptic_arcade import ArcadeError
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.recording import writer
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.recording.writer import Recorder
from haptic_arcade.servo.records import Frame
from support.matches import request


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path, records = tmp_path_factory.mktemp("recorded") / "match.mcap", []
    recorder = Recorder(path)

    def output(record):
        records.append(record)
        recorder(record)

    simulate(request("virtual:hapkit:bot", seconds=8), output)
    return path, records


def test_a_recording_gives_back_all_that_happened(recorded):
    path, records = recorded
    recording = Recording(path)
    assert (recording.header, recording.result) == (records[0], records[-1])
    assert list(recording.frames()) == [record for record in records if isinstance(record, Frame)]
    assert len(recording.events) == sum(records[-1].events.values()) > 3
    assert [frame.time_s for frame in recording.frames(4, 4.02)] == [4, 4.008, 4.016]


def test_recording_does_not_change_the_match(recorded):
    assert simulate(request("virtual:hapkit:bot", seconds=8)) == recorded[1][-1]


def test_the_mcap_librarys_own_reader_opens_it(recorded):
    with recorded[0].open("rb") as file:
        schema, channel, message = next(
            make_reader(file, validate_crcs=True).iter_messages("/frames")
        )
    assert channel.message_encoding == "json"
    assert json.loads(schema.data)["properties"].keys() == json.loads(message.data).keys()


def test_a_recording_in_format_version_1_still_opens():
    recording = Recording(Path(__file__).with_name("version-1.mcap"))
    assert (recording.duration_s, recording.complete) == (2.5, True)
    assert len(list(recording.frames())) == 314
    assert [event.name for event in recording.events][:1] == ["serve"]


def test_version_1_keeps_its_optional_fields():
    maze, shuffleboard = (
        Recording(Path(__file__).with_name(f"version-1-{name}.mcap")).header
        for name in ("maze", "shuffleboard")
    )
    assert maze.course == "7 levels, ghost from 4, 0.4 m/s"
    assert maze.scene.cameras[0].body in maze.scene.followed_bodies
    assert shuffleboard.scene.inset.camera.name == "Far end"
    assert shuffleboard.seats[0].reach.throws


def test_version_1_keeps_a_guests_view_of_battle_pong():
    recording = Recording(Path(__file__).with_name("version-1-battle-pong.mcap"))
    header, scene = recording.header, recording.header.scene
    assert ([seat.source for seat in header.seats], header.first_person) == (["peer", "bot"], 1)
    assert header.seats[1].reach.is_pose
    assert (len(scene.music.parts), len(scene.meters)) == (6, 2)
    assert {prop.skin for prop in scene.props} == {"", "sky", "plates", "ball"}
    assert (recording.result.seconds, recording.result.events["hit"]) == (2.6, 1)


@given(st.floats(0, 1))
def test_a_recording_cut_anywhere_opens_as_far_as_it_goes(recorded, tmp_path, share):
    path, records = recorded
    data = path.read_bytes()
    (cut := tmp_path / "cut.mcap").write_bytes(data[: round(share * len(data))])
    try:
        frames = list(Recording(cut).frames())
    except ArcadeError:
        assert share < 0.4
    else:
        assert frames == [record for record in records if isinstance(record, Frame)][: len(frames)]
        assert frames[-1].time_s > 8 * share - 3.5


@given(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=8))
def test_damage_is_refused_or_harmless_and_never_a_wrong_match(recorded, tmp_path, share, junk):
    path, records = recorded
    data = bytearray(path.read_bytes())
    start = int(share * len(data))
    data[start : start + len(junk)] = junk
    (damaged := tmp_path / "damaged.mcap").write_bytes(data)
    with contextlib.suppress(ArcadeError):
        frames = list(Recording(damaged).frames())
        assert frames == [record for record in records if isinstance(record, Frame)]


def test_another_programs_mcap_and_a_newer_version_are_named(tmp_path, monkeypatch):
    other = Writer(str(tmp_path / "other.mcap"))
    other.start("ros2")
    other.finish()
    with pytest.raises(ArcadeError, match="not one of a match"):
        Recording(tmp_path / "other.mcap")
    monkeypatch.setattr(writer, "FORMAT_VERSION", 2)
    simulate(request(seconds=0.1), Recorder(tmp_path / "new.mcap"))
    with pytest.raises(ArcadeError, match="format version 2"):
        Recording(tmp_path / "new.mcap")


def test_no_recording_is_ever_written_over(tmp_path):
    for seeds in ((1,), (2, 3)):
        recorder = Recorder(tmp_path / "a.mcap")
        for seed in seeds:
            simulate(request(seed=seed, seconds=0.1), recorder)
    seeds = {path.name: Recording(path).header.seed for path in tmp_path.glob("*.mcap")}
    assert seeds == {"a-old.mcap": 1, "a.mcap": 2, "a-2.mcap": 3}

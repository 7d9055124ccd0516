"""Studies through the real command, and what each condition lets through."""

import csv
import json

import numpy as np
import pytest
from msgspec import structs

from haptic_arcade import ArcadeError
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.speech import Voice
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import Frame
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.study.design import Condition, Design, design_from
from haptic_arcade.study.dry_run import dry_run
from haptic_arcade.study.folder import StudyFolder
from haptic_arcade.study.outlets import Ears
from haptic_arcade.study.records import Entrant, Rig
from haptic_arcade.study.rigs import check_feels, check_same
from haptic_arcade.study.schedule import Maze, Roll, Task, order_for
from haptic_arcade.study.trials import trial_request
from support.matches import samples_of
from support.programs import eventually, xdotool

BOT = parse_seat("bot:hard")
ENTRANT = Entrant(design="", simulated=True, code="SIM-001", place=1, rig=Rig("bot:hard"))


def records_of(condition, stimulus, **design):
    records, task = [], Task(1, 1, condition, False, stimulus)
    request = trial_request(Design(simulated_by="hard", levels=1, **design), ENTRANT, task, BOT)
    simulate(request, records.append)
    return records


def test_a_killed_dry_run_resumes_with_the_same_trials_and_is_reported(launch, run, tmp_path):
    command = ("study", "run", "locate", "--p1", "bot:hard", "--folder", "f", "--bots", 2)
    first = launch(*command, "--trials", 3, "--practice", 1)
    eventually((tmp_path / "f/SIM-001/trial-002.json").exists)
    first.process.suspend()
    assert "already running" in run(*command).stderr
    first.process.kill()
    first.wait()
    resumed = run(*command)
    assert (resumed.returncode, resumed.stdout) == (0, "f\n"), resumed.stderr

    design = Design(study="locate", simulated_by="hard", trials=3, practice=1, limit_s=20.0)
    unbroken = next(dry_run(StudyFolder(tmp_path / "unbroken", design), [], BOT, 1))
    report = run("study", "report", "f")
    rows = list(csv.DictReader((tmp_path / "f/trials.csv").read_text().splitlines()))
    assert [int(row["trial"]) for row in rows] == [*range(1, 9)] * 2
    answers_m = [trial.answer_m for trial in unbroken.trials.values()]
    assert [float(row["answer_m"]) for row in rows[:8]] == answers_m
    assert {(row["simulated"], row["loop_rate_hz"]) for row in rows} == {("TRUE", "")}
    assert all(Recording(tmp_path / "f" / row["recording"]).complete for row in rows[:3])
    felt = [float(row["scored_error_cm"]) for row in rows if row["haptics"] == "on"]
    assert np.mean(felt) < 5
    assert {float(row["answer_m"]) for row in rows if row["haptics"] == "off"} == {0}
    for text in (resumed.stderr, report.stdout, (tmp_path / "f/report.html").read_text()):
        assert "SIMULATED" in text
        assert "participant" not in text.lower()


def test_in_the_window_nothing_gets_past_a_condition(screen, launch, tmp_path, home):
    home.mkdir()
    (home / "settings.json").write_text('{"scope": true, "guide": true, "haptic_strength": 0}')
    seed = next(n for n in range(9) if not order_for(Design(seed=n), 1)[0].haptics)
    design = ("--picture", "off", "--practice", 0, "--trials", 1, "--limit", 1, "--seed", seed)
    study = launch("study", "run", "maze", "--folder", "f", "--speech-as-text", *design, pad=True)

    def go_on_from(page):
        eventually(lambda: page in study.errors)
        study.tap("a")

    def shows_only_a_note():
        greens = screen.pixels[..., 1].copy()
        return np.ptp(greens[:260]) == 0 < np.ptp(greens[260:320])

    go_on_from("Welcome")
    go_on_from("Did you feel")
    assert max(study.rumbles) > (0, 0)
    felt_so_far = len(study.rumbles)
    go_on_from("Haptics: Off")
    eventually(lambda: list(tmp_path.glob("f/P-*/trial-001.mcap")))
    study.order("tilt 1 0")
    study.tap("start")
    eventually(lambda: "Paused" in study.errors)
    xdotool("mousemove", 900, 600, "key", "Return")
    eventually(shows_only_a_note)
    eventually(lambda: "Block 2" in study.errors)
    assert set(study.rumbles[felt_so_far:]) <= {(0, 0)}
    study.tap("dpdown", "a")
    assert study.wait() == 0

    [path] = tmp_path.glob("f/P-*/trial-*.json")
    trial, code = json.loads(path.read_text()), path.parent.name
    assert f"--resume {code}" in study.errors
    assert [each["cause"] for each in trial["interruptions"]] == ["paused"]
    assert (trial["time_s"], trial["simulated"]) == (None, False)
    assert trial["timing"]["rate_hz"] > 0
    header = repr(Recording(path.with_suffix(".mcap")).header)
    assert "Test Pad" not in header
    assert "maze.py" not in header


@pytest.mark.parametrize("stimulus", [Maze((0.3,)), Roll(0.2, 0.3)])
def test_haptics_off_gives_no_force_and_no_vibration(stimulus):
    for haptics in (False, True):
        records = records_of(Condition(haptics, True, True), stimulus)
        frames = [each for each in records if isinstance(each, Frame)]
        assert any(any(frame.seats[0].motors) for frame in frames) == haptics
        # The ends of the hand's travel are silenced by the strength, which only the servo has.
        samples = samples_of(frames, 0)
        assert haptics or not samples[np.abs(samples[:, 1]) < 0.29, 4:].any()


@pytest.mark.parametrize(
    ("sound", "hum_aloud", "is_heard"),
    [(False, False, False), (True, False, True), (False, True, True)],
)
def test_the_marble_is_heard_only_where_the_design_says(sound, hum_aloud, is_heard):
    condition = Condition(True, True, sound)
    header, *records = records_of(condition, Roll(0.2, 0.3))
    with Voice(Preferences(speech="off")) as voice:
        ears = Ears(voice, hum_aloud=hum_aloud)
        seats = (structs.replace(header.seats[0], source="mouse"),)
        ears.hear(structs.replace(header, seats=seats), condition)
        for record in records:
            if isinstance(record, Event | Frame) and 1.5 < record.time_s < 4.9:
                ears.hear(record, condition)
        assert ears.mixer.render(2048).any() == is_heard


def test_with_every_channel_off_the_bot_moves_the_same_whatever_the_maze():
    def tilts(hole_m):
        records = records_of(Condition(False, False, False), Maze((hole_m,)), limit_s=8.0)
        return samples_of([each for each in records if isinstance(each, Frame)], 0)[:-1100, 1]

    one, other = sorted(map(tilts, (0.37, -0.37)), key=len)
    assert np.ptp(one) > 0
    assert np.array_equal(one, other[: len(one)])


def test_a_seat_that_cannot_feel_or_has_changed_is_refused():
    with pytest.raises(ArcadeError, match="no motors and no force"):
        check_feels(Rig("mouse"), Design())
    check_feels(Rig("mouse"), Design(hum_aloud=True))
    check_feels(Rig("keys"), Design(haptics="off", picture="both"))
    check_feels(Rig("phantom", pushes=True), Design())
    with pytest.raises(ArcadeError, match="same device"):
        check_same(Rig("pad"), ENTRANT)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"study": "locate"}, "holds the maze study"),
        ({"simulated_by": "hard"}, "people's data"),
        ({"limit_s": "9"}, "--limit 60"),
    ],
)
def test_a_folder_keeps_its_design(given, cause):
    kept, usual = Design(trials=7), {"study": "maze", "simulated_by": ""}
    assert design_from(usual, kept) == kept
    with pytest.raises(ArcadeError, match=cause):
        design_from(usual | given, kept)

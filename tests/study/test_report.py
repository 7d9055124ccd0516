import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.study.folder import StudyFolder, design_in
from haptic_arcade.study.records import Rig
from haptic_arcade.study.report import write_report
from haptic_arcade.study.report.analysis import Analysis
from haptic_arcade.study.report.estimates import critical_t, estimate, two_sided_p
from haptic_arcade.study.report.findings import cautions, findings


def analysed(folder):
    return Analysis(folder.design, folder.read().entrants)


def any_time(_place, _task, chance):
    return chance.uniform(5, 50)


def test_students_sleep_data_give_the_published_interval():
    found = estimate([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    assert found.interval[:3] == pytest.approx((0.7001142, 2.4598858, 0.002832890), rel=1e-6)


def test_intervals_cover_the_truth_with_skewed_times_and_a_limit():
    chance = np.random.default_rng(0)
    skill = chance.normal(0, 0.3, (2000, 8, 1))
    on, off = (
        np.minimum(np.exp(skill + chance.normal(middle, spread, (2000, 8, 4))), 60).mean(axis=2)
        for middle, spread in ((2.4, 0.3), (3.2, 0.6))
    )
    truth, intervals = (on - off).mean(), [estimate(row).interval for row in (on - off).tolist()]
    assert 0.93 < np.mean([each.low <= truth <= each.high for each in intervals]) < 0.97


def test_the_effect_is_a_paired_test_of_means_with_timeouts_at_the_limit(made_up):
    times_s = np.random.default_rng(1).uniform(5, 80, (6, 2, 3))
    given = {(place, on): iter(times_s[place, on]) for place in range(6) for on in (0, 1)}

    def time_of(place, task, _chance):
        time_s = 1.0 if task.practice else float(next(given[place - 1, task.condition.haptics]))
        return time_s if time_s < 60 else None

    analysis = analysed(made_up(6, time_of, trials=3))
    off, on = np.minimum(times_s, 60).mean(axis=2).T
    mean, error = np.mean(on - off), np.std(on - off, ddof=1) / 6**0.5
    expected = (mean - 2.570582 * error, mean + 2.570582 * error, two_sided_p(mean / error, 5))
    assert analysis.effects[0].estimate.interval[:3] == pytest.approx(expected)
    assert f"ran out in {(times_s > 60).sum()} of 36" in " ".join(cautions(analysis))


def test_crossed_factors_are_told_apart(made_up):
    def time_of(place, task, _chance):
        haptics, sound = task.condition.haptics, task.condition.sound
        return 30.0 + place - 10 * haptics - 4 * sound + 2 * haptics * sound

    effects = analysed(made_up(4, time_of, sound="both", trials=1)).effects
    assert {effect.title: effect.estimate.mean for effect in effects} == {
        "Haptics": -9,
        "Sound": -3,
        "Haptics, with sound off": -10,
        "Haptics, with sound on": -8,
        "Haptics × sound": 2,
    }


def test_one_participant_is_reported_with_text_kept_as_text_and_notes_kept(made_up):
    title = "=1+1 <script>é"
    written = write_report((folder := made_up(1, any_time, title=title)).path)
    assert "no interval" in written.summary[0]
    assert "not balanced" in written.summary[1]
    rows = list(csv.DictReader(written.table.read_text("utf-8-sig").splitlines()))
    assert {row["title"] for row in rows} == {"'" + title}
    assert [row["left_out_for"] for row in rows] == ["practice", "", "", "", ""] * 2
    assert "<script" not in written.page.read_text("utf-8")

    written.table.write_text("my notes")
    for path in folder.path.glob("P-*/trial-*"):
        path.unlink()
    assert "nothing is compared" in write_report(folder.path).summary[0]
    assert [path.name for path in folder.path.glob("*-old.*")] == ["trials-old.csv"]


def test_damaged_and_foreign_files_are_named_left_out_and_left_alone(made_up):
    folder = made_up(2, any_time)
    one, other = (folder.path / each.entrant.code for each in folder.read().entrants)
    (one / "trial-002.json").write_text('{"version": 1, "des')
    shutil.copy(other / "trial-003.json", one)
    real = (one / "trial-004.json").read_text()
    (one / "trial-004.json").write_text(real.replace('"simulated": false', '"simulated": true'))
    (one / "trial-005.json").write_text('{"version": 2}')
    (folder.path / "notes.txt").write_text("")
    contents = folder.read(to_add=True)
    for cause in ("cannot be read", "belongs in", "never pooled", "version 2", "notes.txt"):
        assert sum(cause in problem for problem in contents.problems) == 1
    assert not contents.entrants[0].remaining
    assert "for 1 participant" in findings(analysed(folder))[0]

    (one / "code.json").unlink()
    with pytest.raises(ArcadeError, match="It is missing"):
        folder.read(to_add=True)
    shutil.rmtree(one)
    assert folder.enrol(Rig("pad"), folder.read().entrants).entrant.place == 1


def test_version_1_still_reads_and_resumes_with_the_same_mazes():
    path = Path(__file__).with_name("version-1")
    contents = StudyFolder(path, design_in(path)).read()
    [progress] = contents.entrants
    assert contents.problems == []
    assert progress.trials[2].interruptions[0].cause == "unplugged"
    assert [task.number for task in progress.remaining] == [1, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("freedom", "critical", "t", "p"),
    [
        (1, 12.706205, 3.0, 0.2048328),
        (2, 4.302653, 0.5, 0.6666667),
        (5, 2.570582, -2.0, 0.1019395),
        (11, 2.200985, 12.0, 1.163284e-07),
        (200, 1.971896, 4.0, 8.913095e-05),
        (5000, 1.960439, 2.5, 0.01245112),
    ],
)
def test_students_t_agrees_with_figures_from_scipy(freedom, critical, t, p):
    assert (critical_t(freedom), two_sided_p(t, freedom)) == pytest.approx(
        (critical, p), rel=1e-5, abs=0
    )

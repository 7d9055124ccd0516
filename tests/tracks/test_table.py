import pytest

from haptic_arcade import write_track
from support.tracks import ROWS, TRACK, read_text, refusal

HEADER = "time,controller,motor,intensity\n"
CLEAN = HEADER + "0.250,0,0,0.5\n0.500,1,1,1\n0.750,0,0,0.125\n1.001,0,0,0\n1.500,1,1,0\n"
LINES = CLEAN.splitlines()
SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "\n".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(",")) for line in LINES
    ),
    "Excel's hint": "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "a title and empty rows": "Rumble, scène 2,,\n,,,\n\n" + CLEAN.replace("\n0.7", "\n,,,\n\n0.7"),
    "other names": CLEAN.replace(HEADER, "Time (s), Controller ,MOTOR,Intensity\n"),
    "other columns": "\n".join(",".join(["x", *line.split(",")[::-1], ""]) for line in LINES),
    "another order": "\n".join([LINES[0], *LINES[:0:-1]]),
    "percent and clocks": CLEAN.replace("0.125", "12.5%").replace("\n1.", "\n0:00:01."),
    "milliseconds": "time_ms,controller,motor,intensity\n"
    + "".join(f"{1000 * t:.0f},{c}.0,{('left', 'right')[m]},{v}\n" for t, c, m, v in ROWS),
    "two files joined": CLEAN.replace("\n0.7", f"\n# part 2\n{HEADER}0.7"),
}


def test_it_is_written_a_row_to_a_change(tmp_path):
    write_track(TRACK, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", SAVED)
def test_it_is_read_as_spreadsheets_save_it(tmp_path, form, encoding):
    track = read_text(tmp_path, "a.csv", SAVED[form], encoding)
    assert (list(track.changes()), track.notes) == (ROWS, ())


@pytest.mark.parametrize(
    "head",
    ["", "Capture\n\n", "Controller1Left,Controller1Right,c2_left,c2_right,C3 Left,C3 Right\n"],
)
def test_six_columns_are_levels_ten_milliseconds_apart(tmp_path, head):
    track = read_text(tmp_path, "a.csv", head + "0,0,0,0,0,0\n0.5,0,0,0,0,1\n\n0.5,0,0,0,0,0\n")
    assert list(track.changes()) == [
        (0.01, 0, 0, 0.5), (0.01, 2, 1, 1), (0.02, 2, 1, 0), (0.03, 0, 0, 0)
    ]  # fmt: skip


def test_columns_of_levels_may_have_their_own_times(tmp_path):
    track = read_text(tmp_path, "a.csv", "time,c2_right\n1,0.5\n2.5,0\n")
    assert list(track.changes()) == [(1, 1, 1, 0.5), (2.5, 1, 1, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "2,0,0,255", "line 7: the intensity is '255'"),
        (CLEAN + "2,0,0,nan", "line 7: the intensity is 'nan'"),
        (CLEAN + "2,0,", "line 7: the intensity is missing"),
        (CLEAN + "-2,0,0,1", "line 7: the time is '-2'"),
        (CLEAN + "1e9,0,0,1", "24 hours"),
        (CLEAN + "2,0.5,0,1", "line 7: the controller"),
        (CLEAN + "2,0,2,1", "line 7: the motor"),
        (CLEAN + "2,0,0,0,5", "line 7: there are over 4 cells"),
        (CLEAN + '"2,5",0,0,1', "line 7: decimal points and decimal commas"),
        (HEADER + '999,0,0,1\n"1,001",0,0,0', "line 3: the comma in '1,001'"),
        (CLEAN + '2,0,0,"' + "1\n" * 99_999, "field limit"),
        (CLEAN[len(HEADER) :], "line 1: 4 numbers could be"),
        (CLEAN.replace("time", "time,Time"), "two columns"),
        (CLEAN.replace("motor", "engine"), "line 1: the header has no motor"),
        (CLEAN + "#REF!,0,0,1", "line 7: the time is '#REF!'"),
        ("n/a,0,0,0,0,1\n0,0,0,0,0,1", "line 1: the intensity is 'n/a'"),
        ("1024,1024,1024,10,1024,1024", "line 1: the intensity is '1024'"),
        ("0,0,0,0,0,1\n0,0,0", "line 2: the intensity is missing"),
        ("time,intensity\n0,0.5\n1,0", "line 2: 2 numbers could be"),
        ("a,b,c,d,e,f\n0,0,0,0,0,1", "line 2: 6 numbers could be"),
        ("t,c1_left\n0,1\n5,0", "line 1: the column 't'"),
        ("time,c0_left,c1_left\n0,1,1", "line 1: the column 'c0_left'"),
        (CLEAN.replace("y\n", "y,note\n").replace("0.5\n", '0.5,"a\n'), "line 2: a quote"),
        ("1" * 100_000 + "x,1", "has no haptics"),
        (HEADER, "has no haptics"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_fault_or_a_doubt_is_refused_by_its_line(tmp_path, text, message):
    assert message in refusal(tmp_path, "a.csv", text)

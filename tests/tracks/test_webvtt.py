import functools
import html
import http.server
import json
import os
import re
import threading

import pytest

from haptic_arcade import write_track
from haptic_arcade.tracks.formats import webvtt
from haptic_arcade.tracks.formats.text import as_text
from support.tracks import TRACK, output_of, read_text, refusal, sample

HALF = [(11, 0, 0, 0.5), (13, 0, 0, 0)]
CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\n0,0,1\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n00:11.000 --> 00:13.000\n0,0,0.5\n",
        "00:11.000 –>00:13.0000,0,0.5",
        "00:11.000 –>00:13.000 0,0,0.5",
        "00:11.000 →00:13.000\n\n0, 0, .5\n\n\n",
        "\ufeffWEBVTT\r\n\r\n7\r\n00:00:11,000 --> 00:00:13,000 align:start\r\n0;0;0,5 \r\n",
        "webvtt\r0:11 -> 0:13.0\r0,0,0.50",
        "WEBVTT\n\nNOTE\n1,1,1\n\nid\n00:11.000 --> 00:13.000\n0,0,0.5\n\nNOTE a\n1,1,1\n",
        "00:12.000 --> 00:13.000\n0,0,0.5\n\n2\n00:11.000 --> 00:12.500\n0,0,0.5\n0,0,0.2",
    ],
)
@pytest.mark.parametrize("name", ["a.vtt", "a.txt"])
def test_levels_are_read_as_they_are_typed_or_pasted(tmp_path, name, text):
    track = read_text(tmp_path, name, text)
    assert (list(track.changes()), track.notes) == (HALF, ())


PRINTED = (
    "00:11.000 –>00:21.000 “pulses”: [“duration”: 1, “pulse”: [“id”: 0, “value”: 1, “id”: 1, "
    "“value”: 1], “duration”: 0.5, “pulse”: [“id”: 0, “value”: 0, “id”: 1, “value”: 0]]"
)
VALID = {
    "pulses": [
        {"duration": 1, "pulse": [{"id": 0, "value": 1}, {"value": 1, "id": 1}]},
        {"pulse": [], "duration": 0.5},
    ]
}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PRINTED, "utf-8"),
        (PRINTED, "cp1252"),
        (PRINTED, "utf-16"),
        (re.sub("[“”]", '"', PRINTED).replace(", ", ",\n").replace('000 "', '000\n"'), "utf-8"),
        ("WEBVTT\n\n00:11.000 --> 00:21.000\n" + json.dumps(VALID), "utf-8"),
        ("WEBVTT\n\n00:11.000 --> 00:21.000\n" + json.dumps(VALID, indent=2), "utf-8"),
    ],
)
def test_a_pattern_repeats_until_its_cue_ends(tmp_path, text, encoding):
    edges = [(11 + 1.5 * n + off, 1 - off) for n in range(7) for off in (0, 1)]
    wanted = [(time_s, 0, motor, level) for time_s, level in edges for motor in (0, 1)]
    assert list(read_text(tmp_path, "a.vtt", text, encoding).changes()) == wanted


def test_a_pattern_is_cut_at_the_end_and_mixes_with_levels(tmp_path):
    pattern = (
        '{"pulses": [{"duration": 0.4, "pulse": [{"id": 0, "value": 0.5}, {"id": 3, "value": 1}]}]}'
    )
    track = read_text(tmp_path, "a.vtt", f"{CUE}00:01.500 --> 00:02.500\n{pattern}")
    assert list(track.changes()) == [
        (1, 0, 0, 1), (1.5, 1, 1, 1), (2, 0, 0, 0.5), (2.5, 0, 0, 0), (2.5, 1, 1, 0)
    ]  # fmt: skip


def test_the_papers_subtitle_beside_its_levels_is_dropped_with_a_note(tmp_path):
    text = "00:11.000 –>00:13.000\n\n<v Ann> Hello\n\n00:11.000 –>00:13.0000,0,0.5"
    track = read_text(tmp_path, "a.vtt", text)
    assert list(track.changes()) == HALF
    assert track.notes == ("Dropped 1 cue of text (the cue at line 1 is the first).",)


@pytest.mark.parametrize(
    "lines", [["1,000,000"], ["Count!", "3,2,1", "1,0,1", "Go"], ["{a}"], ["Say", "1, 0, 1"]]
)
def test_subtitles_are_not_haptics(tmp_path, lines):
    text = "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{line}\n" for line in lines)
    assert "has no haptics: it is subtitles" in refusal(tmp_path, "a.vtt", text)


def pulses(seconds, duration, motor='"id": 0, "value": 1'):
    step = f'{{"duration": {duration}, "pulse": [{{{motor}}}]}}'
    return f'00:00.000 --> {seconds}\n{{"pulses": [{step}]}}'


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ("00:03.000 --> 00:04.000\n0,0,1.5", "from 0 to 1"),
        ("00:03.000 --> 00:04.000\n0,2,1", "0 (left) or 1"),
        ("00:03.000 --> 00:04.000\n9,0,1", "from 0 to 7"),
        ("00:03.000 --> 00:04.000\n0,0,-1", "not controller,motor,intensity"),
        ("00:03.000 --> 00:04.000\n0,0,0.", "not controller,motor,intensity"),
        ("00:03.000 --> 00:04.000\n0,", "not controller,motor,intensity"),
        ("00:03.000 --> 00:04.000\n0,0," + "1" * 100_000 + "x", "not controller,motor"),
        ("00:03.000 --> 00:04.000\n", "cut off"),
        ("00:03.000 --> 00:0", "not two times"),
        ("00:03.000 --> 00:61.000\n0,0,1", "not two times"),
        ("00:04.000 --> 00:03.000\n0,0,1", "ends before"),
        ("00:04.000 --> 99:00:00.000\n0,0,1", "24 hours"),
        (pulses("01:00.000", 0), "from 0.001 s"),
        (pulses("01:00.000", "1e-9"), "from 0.001 s"),
        (pulses("23:00:00.000", 0.001), "5,000,000"),
        (pulses("01:00.000", 1)[:-3], "not closed"),
        (pulses("01:00.000", 1, '"id": 0'), 'needs one "value"'),
        (pulses("01:00.000", 1, '"id": 0, "value": "loud"'), "needs a number"),
        (pulses("01:00.000", 1, '"id": 0, "value": NaN'), "out of range"),
        (pulses("01:00.000", 1, '"idd": 0'), "'idd' has no place"),
        ('00:03.000 --> 00:04.000\n{"pulses":' + "[" * 9999 + "]" * 9999 + "}", "each step"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_cue_is_refused_by_its_line(tmp_path, tail, message):
    said = refusal(tmp_path, "a.vtt", CUE + tail)
    assert message in said
    assert "line 6" in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CUE + "00:03.0", "line 3: '00:03.0' is not"),
        ("WEBVTT\n\n1.0 - 2.0\n0,0,1\n\n" + CUE[8:], "line 4: a cue needs"),
        ("WEBVTT - Haptics, version 2\n" + CUE[6:], "version 2"),
        (CUE + "x" * (5 << 20), "from line 3 on"),
        (CUE + CUE[8:] * 99_999 + "00:03.000 --> 00:04.000\n0,0,2", "line 300003:"),
    ],
    ids=range(5),
)
def test_other_faults_are_placed_too(tmp_path, text, message):
    assert message in refusal(tmp_path, "a.vtt", text)


def test_the_standards_cases_give_its_cues():
    """The one left out has times that the standard drops and that we take or report."""
    cases = json.loads(sample("webvtt/expected.json").read_text())
    del cases["timings-too-short.vtt"]
    for name, case in cases.items():
        with sample(f"webvtt/{name}").open("rb") as file:
            parts = webvtt.read_cues(as_text(file))
            found = [cue for part in parts for cue in zip(*part[:3], strict=True)]
        assert found == [(start, end, text) for start, end, _, text in case["cues"]], name


PAGE = """<video><track kind=metadata src=a.vtt default></video><script>
const element = document.querySelector("track");
element.track.mode = "hidden";
element.onload = () => document.body.textContent = JSON.stringify(
  [...element.track.cues].map((cue) => [cue.startTime, cue.endTime, cue.text]));
</script>"""


def test_chromium_loads_what_we_write_as_a_metadata_track(tmp_path):
    write_track(TRACK, tmp_path / "a.vtt")
    (tmp_path / "index.html").write_text(PAGE)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    flags += ["--disable-component-update", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        page = output_of("chromium", *flags, "--virtual-time-budget=20000", "--dump-dom", address)
        server.shutdown()
    assert json.loads(html.unescape(re.search("<body>(.*)</body>", page.stdout.decode())[1])) == [
        [0.25, 0.5, "0,0,0.5"],
        [0.5, 0.75, "0,0,0.5\n1,1,1"],
        [0.75, 1.001, "0,0,0.125\n1,1,1"],
        [1.001, 1.5, "1,1,1"],
    ]

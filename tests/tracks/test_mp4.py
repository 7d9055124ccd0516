"""Our boxes against FFmpeg's and GPAC's."""

import json
import struct

import pytest

from haptic_arcade import ArcadeError, Track, embed_track, read_track, write_track
from haptic_arcade.tracks.formats.mp4 import boxes, embedding, reader, samples
from haptic_arcade.tracks.formats.mp4.boxes import box, fields
from support.tracks import ROWS, TRACK, ffmpeg, ffprobe, mp4box, read_text, refusal, sample

FORMS = pytest.mark.parametrize("form", ["tx3g", "wvtt"])
LAYOUTS = {
    "index last": [],
    "index first": ["-movflags", "faststart"],
    "fragments": ["-movflags", "frag_keyframe+empty_moov"],
    "fragments after a first part": ["-movflags", "frag_keyframe"],
    "relative fragments": ["-movflags", "frag_keyframe+empty_moov+default_base_moof"],
    "QuickTime": ["-f", "mov"],
}
SUBTITLES = "WEBVTT\n\n00:00.200 --> 00:00.900\n1,0,1\n\n00:01.000 --> 00:01.900\nLiftoff\n"
CHAPTERS = ";FFMETADATA1\ntitle=Film\n" + "".join(
    f"[CHAPTER]\nTIMEBASE=1/1\nSTART={n}\nEND={n + 1}\ntitle=Part {n}\n" for n in range(2)
)
TEXTS = ["", "0,0,0.5", "0,0,0.5\n1,1,1", "0,0,0.125\n1,1,1", "1,1,1", ""]


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    """With picture, sound, subtitles and chapters, in each layout."""
    folder = tmp_path_factory.mktemp("films")
    (folder / "a.vtt").write_text(SUBTITLES)
    (folder / "a.txt").write_text(CHAPTERS)
    inputs = ["-f", "lavfi", "-i", "testsrc=s=64x48:d=2", "-f", "lavfi", "-i", "sine=d=2"]
    inputs += ["-i", folder / "a.vtt", "-i", folder / "a.txt"]
    outputs = [
        word
        for name, options in LAYOUTS.items()
        for word in (
            "-map_metadata",
            3,
            "-c:s",
            "mov_text",
            "-g",
            10,
            *options,
            folder / f"{name}.mp4",
        )
    ]
    ffmpeg(*inputs, *outputs)
    return folder


def packets(probed, count):
    found = [
        (each["stream_index"], each.get("pts"), each.get("duration"), each["data_hash"])
        for each in probed["packets"]
    ]
    return sorted((each for each in found if each[0] < count), key=lambda each: each[0])


@FORMS
@pytest.mark.parametrize("layout", LAYOUTS)
def test_embedding_leaves_all_else_untouched_and_is_not_shown(films, tmp_path, layout, form):
    film, out = films / f"{layout}.mp4", tmp_path / "out.mp4"
    assert "its text is subtitles" in refusal(tmp_path, "plain.mp4", film.read_bytes())
    assert embed_track(film, TRACK, out, form=form) == []
    before, after = ffprobe(film), ffprobe(out)
    *kept, ours = after["streams"]
    assert kept == before["streams"]
    assert packets(after, len(kept)) == packets(before, len(kept))
    assert after["chapters"] == before["chapters"]
    assert len(after["chapters"]) == 2
    assert after["format"]["tags"] == before["format"]["tags"]
    assert ours["codec_tag_string"] == form
    assert not any(ours["disposition"].values())
    track = read_track(out)
    assert (list(track.changes()), track.source) == (ROWS, f"MP4 ({form})")


@FORMS
@pytest.mark.parametrize("layout", ["index first", "fragments"])
def test_gpac_reads_a_sample_for_each_change(films, tmp_path, layout, form):
    embed_track(film := films / f"{layout}.mp4", TRACK, tmp_path / "out.mp4", form=form)
    *kept, ours = mp4box(tmp_path / "out.mp4")
    assert kept == mp4box(film)
    assert (ours["codec"], ours["flags"] & 1) == (form, 0)
    texts = [text.encode() for text in TEXTS]
    wanted = [struct.pack(">H", len(text)) + text for text in texts]
    if form == "wvtt":
        wanted = [box(b"vttc", box(b"payl", text)) if text else box(b"vtte") for text in texts]
    times_s = [0, *(row[0] for row in ROWS)]
    assert ours["samples"] == [
        [t, w.decode("latin-1")] for t, w in zip(times_s, wanted, strict=True)
    ]


def test_ffmpeg_decodes_tx3g_to_the_same_levels(tmp_path):
    write_track(TRACK, tmp_path / "a.mp4")
    text = ffmpeg("-i", tmp_path / "a.mp4", "-f", "webvtt", "-").decode()
    assert list(read_text(tmp_path, "a.vtt", text).changes()) == ROWS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_track_that_ffmpeg_has_remuxed_is_read_and_replaced(films, tmp_path, layout):
    embed_track(films / "index last.mp4", TRACK, tmp_path / "a.mp4")
    copy = ["-map", "0:v", "-map", "0:s", "-c", "copy", *LAYOUTS[layout]]
    ffmpeg("-i", tmp_path / "a.mp4", *copy, remuxed := tmp_path / "b.mp4")
    # FFmpeg delays a whole fragmented film to make room for reordered pictures.
    delay_s = float(ffprobe(remuxed)["streams"][0]["start_time"])
    assert list(read_track(remuxed).changes()) == [
        pytest.approx((t + delay_s, *r)) for t, *r in ROWS
    ]
    notes = embed_track(remuxed, TRACK.only(1), out := tmp_path / "c.mp4", form="wvtt")
    assert notes == ["Replaced 1 earlier haptic track."]
    assert list(read_track(out).changes()) == list(TRACK.only(1).changes())
    assert packets(ffprobe(out), 2) == packets(ffprobe(remuxed), 2)


@pytest.mark.parametrize("layout", ["index first", "index last"])
def test_embedding_again_leaves_no_trace_of_the_first(films, tmp_path, layout):
    embed_track(film := films / f"{layout}.mp4", TRACK, tmp_path / "first.mp4")
    embed_track(tmp_path / "first.mp4", TRACK.only(1), tmp_path / "again.mp4")
    embed_track(film, TRACK.only(1), tmp_path / "once.mp4")
    assert (tmp_path / "again.mp4").read_bytes() == (tmp_path / "once.mp4").read_bytes()


def test_offsets_widen_for_a_film_that_passes_4_gb(films, tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "NARROW_LIMIT", 1000)
    embed_track(film := films / "index first.mp4", TRACK, out := tmp_path / "a.mp4")
    assert b"stco" not in out.read_bytes()
    assert packets(ffprobe(out), 3) == packets(ffprobe(film), 3)


@pytest.mark.parametrize(("option", "shift_s"), [("-itsoffset", 0.5), ("-itsoffset", -0.25)])
def test_an_unnamed_track_is_known_by_its_samples_and_follows_its_edit_list(
    tmp_path, option, shift_s
):
    write_track(TRACK, tmp_path / "a.mp4")
    unnamed = ["-map", 0, "-c", "copy", "-metadata:s", "handler_name=Text"]
    ffmpeg(option, shift_s, "-i", tmp_path / "a.mp4", *unnamed, tmp_path / "b.mp4")
    assert b"Haptics" not in (tmp_path / "b.mp4").read_bytes()
    wanted = [pytest.approx((time_s + shift_s, *rest)) for time_s, *rest in ROWS]
    assert list(read_track(tmp_path / "b.mp4").changes()) == wanted


def fragment(start_ms, *durations_and_samples):
    rows = b"".join(struct.pack(">II", ms, len(data)) for ms, data in durations_and_samples)

    def head(offset):
        run = fields(b"trun", f"Ii{len(rows)}s", len(rows) // 8, offset, rows, flags=0x301)
        parts = fields(b"tfhd", "I", 1, flags=0x20000), fields(b"tfdt", "I", start_ms), run
        return box(b"moof", fields(b"mfhd", "I", 1), box(b"traf", *parts))

    return head(len(head(0)) + 8) + box(b"mdat", *(data for _, data in durations_and_samples))


def test_wvtt_fragments_with_overlapping_cues_keep_a_patterns_phase(tmp_path):
    steps = [{"duration": 0.3, "pulse": [{"id": 1, "value": value}]} for value in (1, 0)]
    pulses = box(b"vttc", box(b"iden", b"7"), box(b"payl", json.dumps({"pulses": steps}).encode()))
    level = box(b"vttc", box(b"payl", b"0,0,0.5\n"))
    data = sample("mp4/vtt-init.mp4").read_bytes() + fragment(5000, (1000, box(b"vtte")))
    data += fragment(6000, (400, pulses), (100, pulses + level)) + fragment(6500, (500, pulses))
    (tmp_path / "a.mp4").write_bytes(data)
    assert [each[0] for each in mp4box(tmp_path / "a.mp4")[0]["samples"]] == [5, 6, 6.4, 6.5]
    pulsed = [(6, 0, 1, 1), (6.3, 0, 1, 0), (6.6, 0, 1, 1), (6.9, 0, 1, 0)]
    wanted = sorted([*pulsed, (6.4, 0, 0, 0.5), (6.5, 0, 0, 0)])
    assert list(read_track(tmp_path / "a.mp4").changes()) == wanted


@pytest.mark.parametrize(
    ("names", "cue"),
    [
        (["vtt-init", "vtt-segment"], (111_800, 115_800, "It has shed much innocent blood.")),
        (["sample_MP4_stz2_compact"], (1000, 2500, "Line one plain")),
    ],
)
def test_public_subtitles_are_read_rightly_and_are_not_haptics(tmp_path, names, cue):
    data = b"".join(sample(f"mp4/{name}.mp4").read_bytes() for name in names)
    assert "has no haptics: its text is subtitles" in refusal(tmp_path, "a.mp4", data)
    with (tmp_path / "a.mp4").open("rb") as file:
        movie = boxes.movie_of(file, extents := boxes.top_boxes(file))
        (trak,) = reader.text_tracks(movie)
        found = samples.samples_of(file, extents, movie, trak)
        texts = reader._texts(file, reader._form_of(trak), found.offsets, found.sizes)
    assert cue in zip(*samples.times_ms(found, movie, trak), texts, strict=True)


def spoiled(data, kind, at, value):
    at += data.rindex(kind) + 4
    return data[:at] + value.to_bytes(4) + data[at + 4 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-9], "the 'moov' box is cut off"),
        (lambda data: data[:60], "byte 28: the 'mdat' box is cut off"),
        (lambda data: data[: data.index(b"moov") - 4], "no index"),
        (lambda data: spoiled(data, b"stsz", 8, 4_000_000), "too short for its 4,000,000 rows"),
        (lambda data: spoiled(spoiled(data, b"stsz", 4, 2), b"stsz", 8, 2**32 - 1), "limit"),
        (lambda data: spoiled(data, b"stts", 8, 2**32 - 1), "do not agree"),
        (lambda data: spoiled(data, b"co64", 12, 10**6), "track 1: sample 1 is cut off"),
        (lambda data: spoiled(data, b"mdhd", 20, 0), "timescale"),
        (lambda data: spoiled(data, b"stbl", -8, 3), "is damaged"),
        (lambda data: data.replace(b"0.125", b"9.125"), "0.75 s in track 1: the intensity"),
        (lambda data: data.replace(b"version 1", b"version 2"), "version 2"),
    ],
)
def test_a_fault_is_refused_by_its_place(tmp_path, spoil, message):
    write_track(TRACK, tmp_path / "a.mp4")
    assert message in refusal(tmp_path, "b.mp4", spoil((tmp_path / "a.mp4").read_bytes()))


def test_boxes_nested_without_end_cost_nothing(tmp_path):
    nest = b"".join((8 * n).to_bytes(4) + b"trak" for n in range(100_000, 0, -1))
    assert "has no haptics" in refusal(tmp_path, "a.mp4", box(b"moov", nest))


def test_a_film_is_never_written_over(films, tmp_path):
    (film := tmp_path / "a.mp4").write_bytes(before := (films / "index last.mp4").read_bytes())
    with pytest.raises(ArcadeError, match="what is being read"):
        embed_track(film, TRACK, film)
    with pytest.raises(ArcadeError, match="track embed"):
        write_track(TRACK, film)
    assert film.read_bytes() == before
    film.write_bytes(before[:9999])
    with pytest.raises(ArcadeError, match="may hold a video"):
        write_track(TRACK, film)


def test_subtitles_that_look_like_levels_or_are_unreadable_stay_and_hide_nothing(tmp_path):
    (tmp_path / "a.vtt").write_text(SUBTITLES.partition("\n\n00:01")[0])
    ffmpeg("-i", tmp_path / "a.vtt", "-map", 0, "-c", "mov_text", film := tmp_path / "a.mp4")
    for data in (film.read_bytes(), spoiled(film.read_bytes(), b"stts", 8, 99)):
        film.write_bytes(data)
        embed_track(film, TRACK, out := tmp_path / "b.mp4")
        assert out.read_bytes().count(b"tx3g") == 2
        assert list(read_track(out).changes()) == ROWS


def test_embedding_hides_a_track_that_ffmpeg_has_enabled(tmp_path):
    write_track(TRACK, tmp_path / "a.mp4")
    inputs = ["-f", "lavfi", "-i", "sine=d=2", "-i", tmp_path / "a.mp4"]
    ffmpeg(*inputs, "-c:s", "copy", "-map", 0, "-map", 1, copy := tmp_path / "b.mp4")
    embed_track(copy, read_track(copy), out := tmp_path / "c.mp4")
    shown = [ffprobe(each)["streams"][-1]["disposition"]["default"] for each in (copy, out)]
    assert shown == [1, 0]


def test_a_track_longer_than_its_film_is_noted(films, tmp_path):
    long = Track.from_changes([(0, 0, 0, 1), (5, 0, 0, 0)])
    notes = embed_track(films / "index last.mp4", long, tmp_path / "a.mp4")
    assert notes == ["The track runs 3.0 s past the end of the video."]
    assert read_track(tmp_path / "a.mp4").duration_s == 5

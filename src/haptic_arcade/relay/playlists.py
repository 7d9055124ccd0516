"""A video's HLS playlists, and the WebVTT segments that go with a reel."""

from haptic_arcade.relay.protocol import Reel
from haptic_arcade.tracks.formats import webvtt
from haptic_arcade.tracks.track import Track

MEDIA_TYPE = "application/vnd.apple.mpegurl"
PEAK_BITS_PER_S = 4_000_000
# Chromium starts this far from a live playlist's end, and fails on a shorter one.
LIVE_EDGE_SEGMENTS = 3
WINDOW_SEGMENTS = 30


def master(query: str) -> str:
    """Players leave the track alone unless asked, or they would show its numbers as subtitles."""
    return (
        "#EXTM3U\n#EXT-X-INDEPENDENT-SEGMENTS\n"
        '#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="haptics",NAME="Haptics",DEFAULT=NO,AUTOSELECT=NO,'
        f'URI="vtt.m3u8{query}"\n'
        f'#EXT-X-STREAM-INF:BANDWIDTH={PEAK_BITS_PER_S},CODECS="avc1.64001f,mp4a.40.2",'
        f'SUBTITLES="haptics"\nts.m3u8{query}\n'
    )


def media(reel: Reel, suffix: str, numbers: range, *, is_last: bool) -> str:
    length_s = reel.segment_ms / 1000
    head = f"#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-TARGETDURATION:{round(length_s)}\n"
    head += f"#EXT-X-MEDIA-SEQUENCE:{numbers.start}\n"
    entries = "".join(f"#EXTINF:{length_s:.3f},\n{number}.{suffix}\n" for number in numbers)
    return head + entries + "#EXT-X-ENDLIST\n" * is_last


def track_segment(track: Track, number: int, segment_ms: int) -> bytes:
    """With no timestamp map, HLS takes a cue's time as the video's own."""
    return b"".join(webvtt.write(track.between(number * segment_ms, (number + 1) * segment_ms)))

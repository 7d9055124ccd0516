"""A film made ready for listeners: its fingerprint, which is worked out once, and its track."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder, explained, replacing
from haptic_arcade.relay.playlists import track_segment
from haptic_arcade.relay.protocol import MAX_FILM_HOURS, Reel, Segment
from haptic_arcade.sync import bands
from haptic_arcade.sync.bands import BANDS, ROW_MS, Bands
from haptic_arcade.tracks.track import Track

# With a change in every millisecond on every motor, this much of a track still fits in one part.
SEGMENT_MS = 5000
OVERHANG_S = 60.0
_SEGMENT_ROWS = SEGMENT_MS // ROW_MS


def _fingerprint(video: Path, progress: Callable[[float], None]) -> Bands:
    """It is kept for as long as the file stays as it is."""
    with explained("read", video):
        facts = video.stat()
    name = hashlib.sha256(ascii(video.resolve()).encode()).hexdigest()[:16]
    kept = data_folder() / "films" / f"{name}.npz"
    stamp = np.array([bands.VERSION, facts.st_size, facts.st_mtime_ns])
    with (
        contextlib.suppress(Exception),
        np.load(kept) as saved,
    ):  # whatever ails it, it is made anew
        if np.array_equal(saved["stamp"], stamp):
            return np.asarray(saved["bands"], np.uint8).reshape(-1, BANDS)
    from haptic_arcade.sync.media import bands_of  # noqa: PLC0415 - it loads FFmpeg

    rows = bands_of(video, progress)
    with contextlib.suppress(ArcadeError), replacing(kept) as draft:  # it only saves time
        np.savez(draft, stamp=stamp, bands=rows)
    return rows


class Film:
    def __init__(self, video: Path, track: Track, progress: Callable[[float], None]) -> None:
        self.path = video.resolve()
        self._rows, self._track = _fingerprint(video, progress), track
        if not self._rows.any():
            raise ArcadeError(f"{video} is silent, so no phone could find its place in it.")
        if track.duration_s > (film_s := ROW_MS * len(self._rows) / 1000) + OVERHANG_S:
            raise ArcadeError(
                f"The track lasts {track.duration_s:,.0f} s, and the sound of {video} only "
                f"{film_s:,.0f} s. Give the track that belongs to it."
            )
        length_ms = max(ROW_MS * len(self._rows), round(1000 * track.duration_s))
        if length_ms > MAX_FILM_HOURS * 3_600_000:
            raise ArcadeError(f"A film and its track may last up to {MAX_FILM_HOURS} hours.")
        # Pages and CDNs keep segments for good, so the same name must mean the same content.
        content = hashlib.sha256(self._rows.tobytes())
        for channel, steps in track.channels.items():
            content.update(b"".join([bytes([channel]), *(each.tobytes() for each in steps)]))
        count, title = -(-length_ms // SEGMENT_MS), video.stem.encode(errors="replace").decode()
        self.reel = Reel(content.hexdigest()[:8], "film", SEGMENT_MS, count, True, title)

    def segment(self, number: int) -> Segment:
        rows = self._rows[number * _SEGMENT_ROWS :][:_SEGMENT_ROWS]
        return Segment(rows.tobytes(), track_segment(self._track, number, SEGMENT_MS))

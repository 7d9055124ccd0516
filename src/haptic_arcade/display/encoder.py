"""Encodes pictures and sound as H.264 and AAC."""

from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from haptic_arcade.display.canvas import SIZE
from haptic_arcade.display.sound import SAMPLE_HZ, Samples

_X264 = {"preset": "superfast", "crf": "21"}
# Each second stands alone, has no frame out of order, and fits in a relay's part.
_LIVE_X264 = {
    **_X264,
    "crf": "24",
    "tune": "zerolatency",
    "x264-params": "scenecut=0:vbv-maxrate=2500:vbv-bufsize=1250",
}
# Players guess the colours of a picture that does not say. FFmpeg numbers this standard 1.
_BT709 = 1


class Encoder:
    def __init__(self, file: OutputContainer, fps: int, *, is_live: bool = False) -> None:
        self._file, self._is_live = file, is_live
        self._picture = picture = file.add_stream("libx264", fps, _LIVE_X264 if is_live else _X264)
        assert isinstance(picture, av.VideoStream)
        picture.width, picture.height = SIZE
        picture.pix_fmt, picture.thread_type = "yuv420p", "SLICE" if is_live else "FRAME"
        codec = picture.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.gop_size = fps if is_live else 2 * fps
        self._sound = file.add_stream("aac", SAMPLE_HZ, layout="stereo")
        self._converter = av.video.reformatter.VideoReformatter()
        self._frame: av.VideoFrame | None = None
        self._frame_count = self._sample_count = 0

    def add_picture(self, pixels: NDArray[np.uint8] | None) -> None:
        """With None, the last one stays."""
        if pixels is not None:
            frame = av.VideoFrame.from_ndarray(pixels, "bgra")
            self._frame = self._converter.reformat(frame, format="yuv420p", dst_colorspace="ITU709")
        assert self._frame is not None
        self._frame.pts, self._frame_count = self._frame_count, self._frame_count + 1
        self._file.mux(self._picture.encode(self._frame))

    def add_sound(self, samples: Samples) -> None:
        if not len(samples):
            return
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "stereo")
        frame.sample_rate, frame.time_base = SAMPLE_HZ, Fraction(1, SAMPLE_HZ)
        frame.pts, self._sample_count = self._sample_count, self._sample_count + len(samples)
        # MPEG-TS cannot say that AAC's first packet comes before time 0, and would delay the rest.
        packets = self._sound.encode(frame)
        self._file.mux([each for each in packets if not self._is_live or (each.pts or 0) >= 0])

    def close(self) -> None:
        with self._file:
            self._file.mux([*self._picture.encode(None), *self._sound.encode(None)])

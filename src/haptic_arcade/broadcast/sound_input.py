"""Fingerprints what an audio input hears, such as a monitor of the stream's own mix."""

import contextlib
import threading
from collections.abc import Callable, Iterator

import numpy as np

from haptic_arcade.broadcast.fingerprint import Fingerprinter
from haptic_arcade.broadcast.stamper import Stamper
from haptic_arcade.broadcast.uploader import Uploader
from haptic_arcade.devices.sdl import sdl2, start_audio
from haptic_arcade.errors import ArcadeError

DEFAULT = "default"
SAMPLE_HZ, BLOCK_SAMPLES = 48_000, 512
READ_EVERY_S = 0.005
_IS_CAPTURE = 1


def _name_for(wanted: str) -> bytes | None:
    if (wanted := wanted.strip()).lower() == DEFAULT:
        return None
    count = sdl2.SDL_GetNumAudioDevices(_IS_CAPTURE)
    raw: list[bytes] = [sdl2.SDL_GetAudioDeviceName(n, _IS_CAPTURE) for n in range(count)]
    names = {name.decode(errors="replace"): name for name in raw}
    fitting = [name for name in names if wanted and wanted.casefold() in name.casefold()]
    fitting = [name for name in fitting if name.casefold() == wanted.casefold()] or fitting
    if len(fitting) != 1:
        trouble = "Several audio inputs have" if fitting else "No audio input has"
        choices = "".join(f"\n  {name}" for name in fitting or [DEFAULT, *names])
        raise ArcadeError(f"{trouble} {wanted!r} in its name. Give --sound-input one of:{choices}")
    return names[fitting[0]]


class SoundInput:
    """It is opened at once, so that a wrong name is refused before anything goes on air."""

    def __init__(self, name: str) -> None:
        with contextlib.ExitStack() as undo:
            if start_audio():
                undo.callback(sdl2.SDL_QuitSubSystem, sdl2.SDL_INIT_AUDIO)
                form = sdl2.SDL_AudioSpec(SAMPLE_HZ, sdl2.AUDIO_F32SYS, 1, BLOCK_SAMPLES)
                self._device = sdl2.SDL_OpenAudioDevice(_name_for(name), _IS_CAPTURE, form, None, 0)
                if self._device:
                    undo.callback(sdl2.SDL_CloseAudioDevice, self._device)
                    self.close = undo.pop_all().close
                    return
            cause = sdl2.SDL_GetError().decode(errors="replace")
            raise ArcadeError(f"Cannot open the audio input {name!r}: {cause}.")

    @contextlib.contextmanager
    def heard_by(self, uploader: Uploader, tell: Callable[[str], None]) -> Iterator[None]:
        done, fingerprinter = threading.Event(), Fingerprinter(SAMPLE_HZ, uploader)
        thread = threading.Thread(target=self._read, args=(fingerprinter, done, tell), daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _read(self, out: Fingerprinter, done: threading.Event, tell: Callable[[str], None]) -> None:
        stamper, count, buffer = Stamper(), 0, np.zeros(SAMPLE_HZ, np.float32)
        sdl2.SDL_PauseAudioDevice(self._device, 0)
        while not done.wait(READ_EVERY_S):
            if sdl2.SDL_GetAudioDeviceStatus(self._device) == sdl2.SDL_AUDIO_STOPPED:
                tell("The audio input has gone, so viewers cannot find their place by ear.")
                return
            size = sdl2.SDL_DequeueAudio(self._device, buffer.ctypes.data, buffer.nbytes)
            if samples := size // buffer.itemsize:
                count += samples
                out.push(buffer[:samples], stamper.stamp(count / SAMPLE_HZ))

"""Feeds the sound mixer to the speakers. Having none is not an error."""

import contextlib
import threading
from collections.abc import Iterator

from haptic_arcade.display.sound import SAMPLE_HZ, SoundMixer

BLOCK_SAMPLES = 256
# About 20 ms. Sound that trails touch by much more is noticed; much less would crackle.
QUEUED_BLOCKS = 4
_BLOCK_BYTES = BLOCK_SAMPLES * 2 * 4


def _feed(mixer: SoundMixer, stop: threading.Event) -> None:
    from haptic_arcade.devices.sdl import sdl2, start_audio  # noqa: PLC0415 - off the main thread

    if not start_audio():
        return
    wanted = sdl2.SDL_AudioSpec(SAMPLE_HZ, sdl2.AUDIO_F32SYS, 2, 2 * BLOCK_SAMPLES)
    if device := sdl2.SDL_OpenAudioDevice(None, 0, wanted, None, 0):
        sdl2.SDL_PauseAudioDevice(device, 0)
        while not stop.wait(BLOCK_SAMPLES / SAMPLE_HZ):
            for _ in range(QUEUED_BLOCKS - sdl2.SDL_GetQueuedAudioSize(device) // _BLOCK_BYTES):
                sdl2.SDL_QueueAudio(device, mixer.render(BLOCK_SAMPLES).tobytes(), _BLOCK_BYTES)
        sdl2.SDL_CloseAudioDevice(device)
    sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


@contextlib.contextmanager
def speakers(mixer: SoundMixer) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_feed, args=(mixer, stop), name="sound", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(1.0)

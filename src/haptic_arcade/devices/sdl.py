"""PySDL2, imported without its notice about where the binaries came from."""

import contextlib
import ctypes
import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2

__all__ = ["sdl2", "start_audio"]
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)

# Pads must work while another process has the window, and Ctrl-C must stay Python's.
for _hint in (
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS",
    b"SDL_NO_SIGNAL_HANDLERS",
    b"SDL_JOYSTICK_THREAD",
    b"SDL_JOYSTICK_HIDAPI_PS4_RUMBLE",
    b"SDL_JOYSTICK_HIDAPI_PS5_RUMBLE",
):
    sdl2.SDL_SetHint(_hint, b"1")


def start_audio() -> bool:
    """If it succeeds, end it with SDL_QuitSubSystem."""
    # ALSA prints eight lines of complaint on a machine with no sound card.
    with contextlib.suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_IGNORE)
    sdl2.SDL_SetHint(b"SDL_AUDIO_INCLUDE_MONITORS", b"1")  # PulseAudio's copies of its outputs
    return bool(sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0)

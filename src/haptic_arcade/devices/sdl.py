"""PySDL2, imported without its notice about where the binaries came from."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2

__all__ = ["sdl2"]

# Pads must work while another process has the window, and Ctrl-C must stay Python's.
for _hint in (
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS",
    b"SDL_NO_SIGNAL_HANDLERS",
    b"SDL_JOYSTICK_THREAD",
    b"SDL_JOYSTICK_HIDAPI_PS4_RUMBLE",
    b"SDL_JOYSTICK_HIDAPI_PS5_RUMBLE",
):
    sdl2.SDL_SetHint(_hint, b"1")

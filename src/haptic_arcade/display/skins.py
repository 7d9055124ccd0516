"""Makes the textures that a prop's `skin` names."""

import functools

import numpy as np
from numpy.typing import NDArray
from panda3d import core as panda

Picture = NDArray[np.float64]

# Two rows of six-sided plates.
PLATES_TILE_M = (0.9, 0.9 * 3**0.5)
# The sky is shown twice round its cylinder, so that players who face each other see the same one.
SKY_REPEATS = 2


def _places(width: int, height: int) -> tuple[Picture, Picture]:
    return (np.arange(width)[None, :] + 0.5) / width, (np.arange(height)[:, None] + 0.5) / height


def _paint(picture: Picture, color: object, share: Picture) -> None:
    picture += np.clip(share, 0, 1)[..., None] * (color - picture)  # type: ignore[operator]


def _plates() -> Picture:
    u, v = _places(128, 256)
    # From the centre of the nearest plate to its edge, which is at 0.5.
    grids = [(abs((u + lag) % 1 - 0.5), abs((v + lag) % 1 - 0.5) * 3**0.5) for lag in (0.0, 0.5)]
    out = np.minimum(*(np.maximum(x, x / 2 + y * 3**0.5 / 2) for x, y in grids))
    picture = np.zeros((256, 128, 3))
    picture[:] = (0.5 - 0.5 * out**2)[..., None] * (1.0, 0.92, 1.15)
    _paint(picture, (0.27, 0.24, 0.36), 1 - abs(out - 0.3) * 110)
    _paint(picture, (0.12, 0.1, 0.2), (out - 0.455) * 70)
    _paint(picture, (0.75, 0.6, 1.0), (out - 0.485) * 110)
    return picture


def _ball() -> Picture:
    """Gores and a belt, so that a spin about any axis shows."""
    u, v = _places(256, 128)
    picture = np.full((128, 256, 3), (1.0, 0.98, 0.9))
    _paint(picture, (1.0, 0.12, 0.55), 0.5 + 12 * np.sin(6 * np.pi * u) * np.sign(v - 0.5))
    _paint(picture, (0.1, 0.05, 0.3), (0.045 - abs(v - 0.5)) * 120 + 0 * u)
    _paint(picture, (1.0, 0.85, 0.1), (abs(v - 0.5) - 0.39) * 120 + 0 * u)
    return picture


def _sky() -> Picture:
    """A dusk with a ringed planet, over peaks that stand in mist. The horizon is at 0.56."""
    width, height, horizon = 1536, 768, 0.56
    chance = np.random.default_rng(7)
    u, v = _places(width, height)
    heights = (0.0, 0.36, 0.52, horizon, 0.64, 0.78, 1.0)
    channels = (
        (0.02, 0.16, 0.4, 0.95, 0.5, 0.13, 0.03),
        (0.1, 0.1, 0.14, 0.42, 0.14, 0.05, 0.02),
        (0.2, 0.32, 0.42, 0.4, 0.46, 0.3, 0.12),
    )
    shades = np.stack([np.interp(v, heights, channel) for channel in channels], axis=-1)
    picture = np.repeat(shades, width, axis=1)
    rows, columns = chance.integers((500, 0), (height, width), (700, 2)).T
    picture[rows, columns] += chance.random((700, 1)) ** 3 * (rows[:, None] - 480) / 200

    # Only the patch that a planet covers is worked on.
    y, x = np.mgrid[-110:110, -190:190] / 82
    patch = picture[425:645, 1000:1380]
    tilted_x, tilted_y = x * 0.96 + y * 0.28, y * 0.96 - x * 0.28
    ring = np.hypot(tilted_x, tilted_y * 4.6)
    ring_share = np.clip((0.34 - abs(ring - 1.75)) * 20, 0, 1) * (0.6 + 0.2 * np.sin(ring * 26))
    on_planet = np.clip((1 - np.hypot(x, y)) * 82, 0, 1)
    bands = 0.85 + 0.15 * np.sin(tilted_y * 13 + np.sin(tilted_x * 4))
    lit = np.clip(0.55 - 0.5 * x - 0.35 * y, 0.1, 1) * bands
    _paint(patch, lit[..., None] * (0.35, 0.95, 0.85) + (0.04, 0.02, 0.12), on_planet)
    _paint(patch, (0.95, 0.8, 0.7), ring_share * (1 - on_planet * (tilted_y > 0)))
    for row, column, radius in ((560, 400, 17), (590, 470, 8)):
        y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1] / radius
        moon = np.clip(0.6 + 0.5 * x - 0.3 * y, 0.2, 1)[..., None] * (1.0, 0.8, 0.75)
        patch = picture[row - radius : row + radius + 1, column - radius : column + radius + 1]
        _paint(patch, moon, (1 - np.hypot(x, y)) * radius)

    for foot, rise, color in (
        (0.555, 0.07, (0.36, 0.13, 0.42)),
        (0.49, 0.1, (0.15, 0.06, 0.28)),
        (0.33, 0.11, (0.07, 0.04, 0.17)),
        (0.15, 0.14, (0.02, 0.03, 0.1)),
    ):
        waves = (abs(np.sin(np.pi * (n * u + chance.random()))) / n**0.8 for n in (3, 7, 17, 41))
        ridge = foot + rise * (0.85 - sum(waves)) ** 2 / 0.45
        band = slice(round((foot - 0.12) * height), round((foot + 1.7 * rise) * height))
        mist = np.clip((v[band] - foot + 0.12) / 0.14, 0, 1)
        _paint(picture[band], color, np.clip((ridge - v[band]) * height, 0, 1) * mist)
    return picture


SKINS = {"plates": _plates, "ball": _ball, "sky": _sky}


@functools.cache
def skin(name: str) -> panda.Texture:
    picture = SKINS[name]()
    height, width, _ = picture.shape
    texture = panda.Texture(name)
    texture.setup_2d_texture(width, height, texture.T_unsigned_byte, texture.F_rgb8)
    texture.set_ram_image_as((255 * np.clip(picture, 0, 1)).astype(np.uint8).tobytes(), "RGB")
    if name == "sky":
        texture.set_wrap_u(panda.SamplerState.WM_repeat)
        texture.set_wrap_v(panda.SamplerState.WM_clamp)
        texture.set_minfilter(panda.SamplerState.FT_linear)
    else:
        texture.set_minfilter(panda.SamplerState.FT_linear_mipmap_nearest)
    return texture

"""Makes the grain of wooden props: narrow planks, glued edge to edge."""

import functools

import numpy as np
from panda3d import core as panda

WOOD_TILE_M = (0.32, 2.4)
PIXELS = 256
PLANKS = 8


@functools.cache
def wood_grain() -> panda.Texture:
    """How pale the wood is at each place. It tiles both ways."""
    chance = np.random.default_rng(3)
    along = np.linspace(0, 2 * np.pi, PIXELS, endpoint=False)[:, None]
    across = np.linspace(0, 1, PIXELS // PLANKS)
    planks = []
    for _ in range(PLANKS):
        # Growth rings, cut at a slant that wanders along the plank.
        wander = sum(np.sin(n * along + chance.uniform(0, 7)) / n for n in (1, 2, 3, 5))
        rings = chance.uniform(2, 5) * (across + 0.25 * wander * (across - chance.uniform()))
        late_wood = (0.5 + 0.5 * np.sin(2 * np.pi * rings + wander)) ** 3
        plank = chance.uniform(0.78, 1.0) - 0.17 * late_wood - 0.07 * chance.random(len(across))
        plank -= 0.04 * chance.random(plank.shape)
        plank[:, 0] -= 0.16  # the glue line
        planks.append(plank)
    texture = panda.Texture("wood")
    texture.setup_2d_texture(PIXELS, PIXELS, texture.T_unsigned_byte, texture.F_red)
    texture.set_ram_image((255 * np.hstack(planks)).astype(np.uint8).tobytes())
    texture.set_minfilter(panda.SamplerState.FT_linear_mipmap_nearest)
    return texture

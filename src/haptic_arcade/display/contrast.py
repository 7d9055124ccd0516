"""Repaints any scene in high contrast: dark ground, fixed things in mid tones, bodies bright."""

import functools
from collections.abc import Iterator

from msgspec import structs

from haptic_arcade.games.scene import Box, Color, Lettering, Neon, Prop, Scene

BLACK: Color = (0.0, 0.0, 0.0)
GROUND: Color = (0.07, 0.07, 0.07)
# Luminances. By WCAG's measure they give 4.5, 7.5 and, against black, 12 to 1.
FIXED, MOVING, TEXT = 0.21, 0.38, 0.55
# A fixed line of light that is fainter than this is only decoration.
_FAINT = 0.05
# A fixed box is ground if it is wider both ways than this share of the scene's radius.
_GROUND_SHARE = 0.1


def luminance(color: Color) -> float:
    """As WCAG defines it, from 0 to 1."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in color
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@functools.lru_cache(maxsize=256)
def with_luminance(color: Color, wanted: float) -> Color:
    """The same hue: dimmed, or strengthened and then whitened."""
    peak = max(*color, 1e-6)

    def tone(level: float) -> Color:
        """Black at 0, the pure colour at 1, and white at 2."""
        white = max(level - 1, 0.0)
        red, green, blue = (min(level, 1) * part / peak * (1 - white) + white for part in color)
        return red, green, blue

    low, high = 0.0, 2.0
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (middle, high) if luminance(tone(middle)) < wanted else (low, middle)
    return tone(high)


def at_least(color: Color, least: float) -> Color:
    return with_luminance(color, max(luminance(color), least))


def _repainted(prop: Prop, radius_m: float) -> Iterator[Prop]:
    shape, is_fixed = prop.shape, prop.body is None
    if prop.skin == "sky":
        return
    color = at_least(prop.color, MOVING)
    if isinstance(shape, Lettering):
        color = at_least(prop.color, TEXT)
    elif isinstance(shape, Neon):
        if luminance(prop.color) < _FAINT and shape.width_m < radius_m / 100:
            return
        color = at_least(prop.color, FIXED) if is_fixed else color
        width_m = max(1.5 * shape.width_m, radius_m / 300)
        shape = Neon(shape.path_m, width_m, width_m / 4)
    elif is_fixed and isinstance(shape, Box) and min(shape.size_m[:2]) > _GROUND_SHARE * radius_m:
        color = GROUND
        if not prop.tip_deg:
            yield _rim(prop, shape, radius_m / 300)
    elif is_fixed:
        color = with_luminance(prop.color, FIXED)
    plain = {"glow": 1.0, "matte": True, "wooden": False, "casts_shadow": False, "dot_pitch_m": 0.0}
    yield structs.replace(
        prop, shape=shape, color=color, skin="ball" if prop.skin == "ball" else "", **plain
    )


def _rim(ground: Prop, box: Box, width_m: float) -> Prop:
    """All ground looks alike, so its edges have to be drawn."""
    x, y, z = (side_m / 2 for side_m in box.size_m)
    return structs.replace(
        ground,
        shape=Neon(((-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)), width_m, width_m / 4),
        color=with_luminance(ground.color, FIXED),
        at=(*ground.at[:2], ground.at[2] + z + width_m / 4),
        casts_shadow=False,
        skin="",
    )


def in_high_contrast(scene: Scene) -> Scene:
    props = tuple(each for prop in scene.props for each in _repainted(prop, scene.radius_m))
    return structs.replace(scene, props=props, background=BLACK)

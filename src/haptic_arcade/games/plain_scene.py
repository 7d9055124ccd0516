"""The scene of a game that does not make its own: its bodies as they are, on a neon floor."""

import colorsys
import math
from collections.abc import Iterator, Mapping, Sequence

from haptic_arcade.games.scene import (
    Box,
    Camera,
    Color,
    Label,
    Lathe,
    Neon,
    Prop,
    Reaction,
    Scene,
    Tone,
)
from haptic_arcade.physics import Body, Vec3

_FLOOR: Color = (0.13, 0.11, 0.34)
_WALL: Color = (0.5, 0.34, 0.9)
_LOOSE: Color = (1.0, 0.9, 0.25)
_SOFT: Color = (0.7, 0.67, 0.9)
_LABELS = (
    Label("score", (0.0, 0.85), 0.14),
    Label("status", (0.97, 0.9), 0.05, _SOFT, "right"),
    Label("banner", (0.0, 0.1), 0.18),
    Label("hint", (0.0, -0.93), 0.05, _SOFT),
)
_DISC_PROFILE = ((1.0, 0.0), (1.0, 0.4), (0.85, 0.55), (0.0, 0.55))
MARGIN = 1.08


def hue(share: float) -> Color:
    """A bright colour, from red at 0 round to red at 1."""
    return colorsys.hsv_to_rgb(share % 1, 0.75, 1.0)


def click(number: int) -> Tone:
    """The sound of an event that has none of its own. Each in turn gets another pitch."""
    return Tone(440 * 1.26 ** (number % 8), 0.09)


def _extent(bodies: Sequence[Body], corners: Sequence[Vec3]) -> tuple[Vec3, float, float]:
    """The middle of all that there is, and half its width and depth."""
    points = list(corners)
    for body in bodies:
        (x, y, _), (width_m, depth_m, _) = body.position, body.size_m
        points += [(x + side * width_m / 2, y + side * depth_m / 2, 0.0) for side in (-1, 1)]
    xs, ys, _ = zip(*points, strict=True)
    middle = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, 0.0)
    half_x, half_y = (MARGIN * (max(each) - min(each)) / 2 for each in (xs, ys))
    return middle, max(half_x, half_y / 4), max(half_y, half_x / 4)


def _rail(plane: Body, middle: Vec3, half_x: float, half_y: float, color: Color) -> Iterator[Prop]:
    """Where an upright plane crosses the floor."""
    (x, y, _), (out_x, out_y, _) = plane.position, plane.normal
    low, high = -math.inf, math.inf
    for at, way, centre, half in ((x, -out_y, middle[0], half_x), (y, out_x, middle[1], half_y)):
        if abs(way) > 1e-6:
            near, far = sorted((centre + side * half - at) / way for side in (-1, 1))
            low, high = max(low, near), min(high, far)
    if -math.inf < low < high:
        path = tuple((x - out_y * along, y + out_x * along) for along in (low, high))
        size_m = max(half_x, half_y)
        yield Prop(Neon(path, size_m / 90, size_m / 20), color)


def _solid(body: Body, color: Color, size_m: float) -> Prop:
    width_m, depth_m, height_m = body.size_m
    shape: Box | Lathe = Lathe(_DISC_PROFILE).scaled(width_m / 2)
    if body.form == "ball":
        shape = Lathe.ball(width_m / 2)
    elif body.form == "box":  # a tall wall would hide what is behind it
        shape = Box((width_m, depth_m, min(height_m, size_m / 4)))
    is_loose = body.mass_kg < math.inf and not body.is_held
    trail_m = width_m * (is_loose and body.form != "box")
    return Prop(shape, color, body=body.index, glow=0.3, casts_shadow=True, trail_m=trail_m)


def plain_scene(
    bodies: Sequence[Body],
    corners: Sequence[Vec3],
    colors: Mapping[Body, Color],
    props: Sequence[Prop],
    events: Sequence[str],
    reactions: Mapping[str, Reaction],
) -> Scene:
    """It shows all of the bodies and `corners`. An event with no reaction gets a click."""
    middle, half_x, half_y = _extent(bodies, corners)
    size_m = max(half_x, half_y)
    floor = Box((2 * half_x, 2 * half_y, size_m / 50))
    # Its top is just below 0, so that it cannot hide a line that is drawn there.
    own = [Prop(floor, _FLOOR, (*middle[:2], -size_m / 80), dot_pitch_m=size_m / 16)]
    for body in bodies:
        color = colors.get(body, _WALL if body.mass_kg == math.inf else _LOOSE)
        if body.form == "plane":
            own += _rail(body, middle, half_x / MARGIN, half_y / MARGIN, color)
        else:
            own.append(_solid(body, color, size_m))
    away_m, (x, y, _) = max(1.95 * half_x, 3.3 * half_y), middle
    cameras = (
        Camera("Player", (x, y - 0.5 * away_m, 0.87 * away_m), middle, fills_width=True),
        Camera("Overhead", (x, y, 1.15 * away_m), middle, (0, 1, 0), fills_width=True),
    )
    clicks = {
        name: Reaction((click(number),), flash_m=size_m / 5) for number, name in enumerate(events)
    }
    radius_m = math.hypot(abs(x) + half_x, abs(y) + half_y)
    scene_props = (*own, *props)
    return Scene(scene_props, cameras, _LABELS, clicks | dict(reactions), radius_m=radius_m)

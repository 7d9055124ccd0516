"""The maple table, its cameras, its scoreboard and its sounds."""

from collections.abc import Iterator

from haptic_arcade.games.scene import (
    FANFARE,
    WHITE,
    Box,
    Camera,
    Chimes,
    Color,
    Inset,
    Label,
    Lathe,
    Lettering,
    Neon,
    Prop,
    Reaction,
    Scene,
    Tone,
    pentatonic,
    tune,
)
from haptic_arcade.games.shuffleboard.aids import Aids
from haptic_arcade.games.shuffleboard.scoring import Markings
from haptic_arcade.games.shuffleboard.table import (
    GUTTER_DEPTH_M,
    GUTTER_WIDTH_M,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PEN_END_M,
    PUCK_RADIUS_M,
    Table,
    owner,
)

SIDE_NAMES = ("BLUE", "RED")
_SIDE_COLORS: tuple[Color, Color] = ((0.2, 0.6, 1.0), (1.0, 0.22, 0.2))
_MAPLE: Color = (1.0, 0.76, 0.46)
_WALNUT: Color = (0.4, 0.2, 0.11)
_CARPET: Color = (0.05, 0.17, 0.14)
_STEEL: Color = (0.8, 0.83, 0.88)
_PAINT: Color = (0.17, 0.08, 0.04)
_FOUL: Color = (0.7, 0.1, 0.06)
_LAMPLIGHT: Color = (1.0, 0.62, 0.25)
_TEXT: Color = (0.9, 0.8, 0.65)
_FLOOR: Color = (0.2, 0.09, 0.05)
_FLOOR_M = -0.75
_RAIL_M = 0.06
_RAIL_TOP_M = 0.022
_LIFT_M = 0.0006

_BASE = Lathe(((1.0, 0.0), (1.0, 0.4), (0.91, 0.6), (0.74, 0.64)))
_CAP = Lathe(((0.76, 0.62), (0.66, 0.83), (0.0, 0.87)))

REACTIONS = {
    "turn": Reaction((Tone(660, 0.12, level=0.15),)),
    "grip": Reaction((Tone(300, 0.04, level=0.3), Tone(2500, 0.02, "noise", 0.15))),
    "throw": Reaction((Tone(3800, 3.0, "noise", 0.16, end_hz=900), Tone(140, 2.0, "noise", 0.25))),
    "knock": Reaction(
        (Tone(2350, 0.06), Tone(3620, 0.04, level=0.3), Tone(7000, 0.012, "noise", 0.5)),
        flash_m=0.09,
    ),
    "fall": Reaction(
        (Tone(120, 0.2, level=0.8, end_hz=70, delay_s=0.1), Tone(700, 0.1, "noise", 0.3, None, 0.1))
    ),
    "foul": Reaction((Tone(155, 0.4, "square", 0.2, end_hz=140),), flash_m=0.12),
    "rest": Reaction((Tone(392, 0.1, level=0.12),)),
    "notice": Reaction(),
    "reply": Reaction(),
    "point": Reaction((Tone(1047, 0.45, level=0.4), Tone(1568, 0.3, level=0.2)), flash_m=0.14),
    "hanger": Reaction(tune((784, 1047, 1319, 1568), 0.06), flash_m=0.3, confetti_m=0.25),
    "win": Reaction(FANFARE, flash_m=0.5, confetti_m=0.8),
}

_CHIMES = Chimes(pentatonic(Tone(330, 0.7, level=0.15), 12), per_s=2.5)

_LABELS = (
    Label("score1", (-0.42, 0.83), 0.18, _SIDE_COLORS[0], "right"),
    Label("score2", (0.42, 0.83), 0.18, _SIDE_COLORS[1], "left"),
    Label("pucks1", (-0.55, 0.87), 0.13, _SIDE_COLORS[0], "right"),
    Label("pucks2", (0.55, 0.87), 0.13, _SIDE_COLORS[1], "left"),
    Label("hammer1", (-0.55, 0.83), 0.045, _TEXT, "right"),
    Label("hammer2", (0.55, 0.83), 0.045, _TEXT, "left"),
    Label("terms", (0.97, 0.92), 0.045, _TEXT, "right"),
    Label("turn1", (-0.42, 0.755), 0.06, _SIDE_COLORS[0], "right"),
    Label("turn2", (0.42, 0.755), 0.06, _SIDE_COLORS[1], "left"),
    Label("power", (0.97, 0.83), 0.065, align="right"),
    Label("notice", (0.0, 0.42), 0.11),
    Label("banner", (0.0, 0.36), 0.22),
)


def _cameras(aids: Aids) -> tuple[Camera, ...]:
    return (
        Camera("Player", (0, -1.04, 0.6), (0, 0.32, 0), field_deg=46, body=aids.crane.index),
        Camera("Overhead", (0, 0.1, 3), (0, 0.1, 0), (0, 1, 0), 25, body=aids.dolly.index),
    )


_FAR_END = Inset(
    Camera("Far end", (0, HALF_LENGTH_M - 0.6, 4), (0, HALF_LENGTH_M - 0.6, 0), (0, 1, 0), 21),
    (0.73, -0.84),
    (0.97, 0.04),
)


def _cabinet() -> Iterator[Prop]:
    half_x, half_y = HALF_WIDTH_M + GUTTER_WIDTH_M, HALF_LENGTH_M + GUTTER_WIDTH_M
    top = Box((2 * HALF_WIDTH_M, 2 * HALF_LENGTH_M, GUTTER_DEPTH_M))
    yield Prop(top, _MAPLE, (0, 0, -GUTTER_DEPTH_M / 2), casts_shadow=True, wooden=True)
    height_m = 0.2
    z = _RAIL_TOP_M - height_m / 2
    floor_z = -GUTTER_DEPTH_M - 0.001
    for side in (-1, 1):
        # In strips, since in software even what the table hides would cost time to draw.
        strip, x = Box((GUTTER_WIDTH_M, 2 * half_y, 0.002)), side * (half_x - GUTTER_WIDTH_M / 2)
        yield Prop(strip, _CARPET, (x, 0, floor_z))
        strip, y = (
            Box((2 * HALF_WIDTH_M, GUTTER_WIDTH_M, 0.002)),
            side * (half_y - GUTTER_WIDTH_M / 2),
        )
        yield Prop(strip, _CARPET, (0, y, floor_z))
        rail = Box((_RAIL_M, 2 * (half_y + _RAIL_M), height_m))
        at = (side * (half_x + _RAIL_M / 2), 0.0, z)
        yield Prop(rail, _WALNUT, at, casts_shadow=True, wooden=True)
        rail, at = Box((_RAIL_M, 2 * half_x, height_m)), (0.0, side * (half_y + _RAIL_M / 2), z)
        yield Prop(rail, _WALNUT, at, 90, casts_shadow=True, wooden=True)
    x, y = half_x + _RAIL_M + 0.012, half_y + _RAIL_M + 0.012
    glow = Neon(((-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)), 0.004, 0.035)
    yield Prop(glow, _LAMPLIGHT, (0, 0, 0.0))


def _room() -> Iterator[Prop]:
    """Lamplight on a dark floor, which also shows how fast the camera is moving."""
    for step in range(-6, 15):
        line = Neon(((-4.0, 0.6 * step), (4.0, 0.6 * step)), 0.004, 0.008)
        yield Prop(line, _FLOOR, (0, 0, _FLOOR_M))
    for step in range(1, 7):
        for x in (-0.6 * step, 0.6 * step):
            yield Prop(Neon(((x, -3.6), (x, 8.4)), 0.004, 0.008), _FLOOR, (0, 0, _FLOOR_M))
    stud = Box((0.011, 0.011, 0.002))
    for step in range(-8, 9):
        for side in (-1, 1):
            at = (side * (HALF_WIDTH_M + GUTTER_WIDTH_M + _RAIL_M / 2), 0.3 * step, _RAIL_TOP_M)
            yield Prop(stud, (1.0, 0.85, 0.55), at, 45, glow=0.8)


def _paint(markings: Markings) -> Iterator[Prop]:
    def line(y: float, color: Color, width_m: float = 0.007) -> Prop:
        return Prop(Box((2 * HALF_WIDTH_M, width_m, _LIFT_M)), color, (0, y, _LIFT_M / 2))

    yield line(PEN_END_M, _PAINT, 0.004)
    if markings.knock_off:
        yield line(markings.foul_y, _FOUL, 0.012)
    edges = (markings.two_y - 0.25, markings.two_y, markings.three_y, HALF_LENGTH_M)
    for points in (1, 2, 3):
        if points > 1:
            yield line(edges[points - 1], _PAINT)
        y = (edges[points - 1] + edges[points]) / 2
        yield Prop(Lettering(str(points), 0.11, painted=True), _PAINT, (0, y, _LIFT_M))


def _aids(aids: Aids) -> Iterator[Prop]:
    dash, y = Box((0.003, 0.05, _LIFT_M)), PEN_END_M + 0.05
    while y < HALF_LENGTH_M - 0.03:
        yield Prop(dash, (0.55, 0.33, 0.16), (0, y, _LIFT_M), body=aids.line.index)
        y += 0.11
    bar = Box((2 * HALF_WIDTH_M, 0.02, 0.03))
    yield Prop(bar, (0.05, 0.75, 0.3), body=aids.bar.index, glow=0.8)


def shuffleboard_scene(table: Table, markings: Markings, aids: Aids) -> Scene:
    props = [*_room(), *_cabinet(), *_paint(markings), *_aids(aids)]
    for body in (puck.index for puck in table.pucks):
        color = _SIDE_COLORS[owner(body)]
        props += [
            Prop(_BASE.scaled(PUCK_RADIUS_M), _STEEL, body=body, casts_shadow=True),
            Prop(_CAP.scaled(PUCK_RADIUS_M), color, body=body, glow=0.15, casts_shadow=True),
            Prop(Lettering("", 0.065, readout=f"puck{body}"), WHITE, (0, 0.055, 0.04), body=body),
        ]
    return Scene(
        tuple(props),
        _cameras(aids),
        _LABELS,
        REACTIONS,
        _SIDE_COLORS,
        background=(0.035, 0.022, 0.03),
        toward_lamp=(-0.45, -0.1, 0.85),
        radius_m=HALF_LENGTH_M + 0.2,
        inset=_FAR_END,
        chimes=_CHIMES,
    )

"""The neon table, its cameras, its scoreboard and its sounds."""

from collections.abc import Iterator, Mapping

from haptic_arcade.games.air_hockey.power_ups import TOKEN_RADIUS_M, Handicap
from haptic_arcade.games.air_hockey.rink import (
    CORNER_M,
    FLAT_MALLET_DEPTH_M,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    MALLET_RADIUS_M,
    PUCK_RADIUS_M,
    Rink,
)
from haptic_arcade.games.scene import (
    FANFARE,
    PLAYER_COLORS,
    Box,
    Camera,
    Color,
    Label,
    Lathe,
    Lettering,
    Neon,
    Prop,
    Reaction,
    Scene,
    Tone,
    tune,
)
from haptic_arcade.games.terms import own_end
from haptic_arcade.physics import Body

_PUCK: Color = (1.0, 0.9, 0.25)
_SURFACE: Color = (0.16, 0.14, 0.42)
_RAIL: Color = (0.09, 0.06, 0.2)
_MARKING: Color = (0.34, 0.24, 0.55)
_GRID: Color = (0.2, 0.06, 0.36)
_RAIL_WIDTH_M = 0.05
_RAIL_HEIGHT_M = 0.026
_FLOOR_M = -0.35
# Lines sit this far above a surface, so that it cannot hide them.
_LIFT_M = 0.001

_MALLET_PROFILE = (
    (1.0, 0.0), (1.0, 0.3), (0.95, 0.4), (0.85, 0.4), (0.78, 0.26), (0.45, 0.22), (0.34, 0.36),
    (0.31, 0.62), (0.38, 0.8), (0.42, 0.96), (0.38, 1.12), (0.24, 1.24), (0.0, 1.29),
)  # fmt: skip
_PUCK_PROFILE = ((1.0, 0.0), (1.0, 0.28), (0.92, 0.36), (0.74, 0.36), (0.66, 0.28), (0.0, 0.28))


REACTIONS = {
    "hit": Reaction(
        (Tone(1150, 0.06, end_hz=820), Tone(210, 0.09, level=0.45), Tone(5000, 0.02, "noise", 0.4)),
        flash_m=0.2,
    ),
    "wall": Reaction(
        (Tone(520, 0.07, level=0.4, end_hz=430), Tone(2500, 0.02, "noise", 0.25)), flash_m=0.13
    ),
    "serve": Reaction(tune((880,), 0.05, 0.14), flash_m=0.16),
    "goal": Reaction(
        (Tone(130, 0.5, level=0.6, end_hz=45), *tune((523, 659, 784, 1047), 0.07)), flash_m=0.6
    ),
    "hurry": Reaction(tune((466, 466), 0.08, 0.1)),
    "speed": Reaction(tune((1175,), 0.02, 0.1)),
    "foul": Reaction((Tone(155, 0.45, "square", 0.25, end_hz=140),), flash_m=0.25),
    "token": Reaction((Tone(900, 0.25, level=0.2, end_hz=1800),), flash_m=0.14),
    "power-up": Reaction(tune((1319, 988, 740, 554), 0.05, 0.16), flash_m=0.35),
    "win": Reaction(FANFARE, flash_m=1.0, confetti_m=0.9),
}

_LABELS = (
    Label("score1", (-0.07, 0.83), 0.17, PLAYER_COLORS[0], "right"),
    Label("score2", (0.07, 0.83), 0.17, PLAYER_COLORS[1], "left"),
    Label("terms", (0.97, 0.9), 0.045, (0.62, 0.58, 0.85), "right"),
    Label("status1", (-0.22, 0.86), 0.07, PLAYER_COLORS[0], "right"),
    Label("status2", (0.22, 0.86), 0.07, PLAYER_COLORS[1], "left"),
    Label("banner", (0.0, 0.12), 0.2),
)

_CAMERAS = (
    Camera("Player", (0.0, -1.95, 1.5), (0.0, -0.15, 0.0), field_deg=39, player=0),
    Camera("Player", (0.0, 1.95, 1.5), (0.0, 0.15, 0.0), field_deg=39, player=1),
    Camera(
        "Overhead",
        (-0.05, 0.0, 6.0),
        (-0.05, 0.0, 0.0),
        (-1.0, 0.0, 0.0),
        field_deg=13.6,
        fills_width=True,
    ),
)


def _floor() -> Iterator[Prop]:
    for step in range(-9, 10):
        for turn_deg in (0, 90):
            line = Neon(((step * 0.5, -4.5), (step * 0.5, 4.5)), 0.004, 0.012)
            yield Prop(line, _GRID, (0, 0, _FLOOR_M), turn_deg)


def _table(rink: Rink) -> Iterator[Prop]:
    outer_width_m = 2 * (HALF_WIDTH_M + _RAIL_WIDTH_M)
    outer_length_m = 2 * (HALF_LENGTH_M + _RAIL_WIDTH_M)
    top = Box((outer_width_m, outer_length_m, 0.004))
    yield Prop(top, _SURFACE, (0, 0, -0.002), dot_pitch_m=0.04)
    yield Prop(Box((outer_width_m, outer_length_m, 0.09)), _RAIL, (0, 0, -0.049))
    yield Prop(Neon.arc(0.16), _MARKING, (0, 0, _LIFT_M))
    for side in (-1, 1):
        x, y, goal_x = side * outer_width_m / 2, outer_length_m / 2, side * rink.goal_half_m
        rim = Neon(((goal_x, -y), (x, -y), (x, y), (goal_x, y)), halo_m=0.025)
        yield Prop(rim, _MARKING, (0, 0, _RAIL_HEIGHT_M + _LIFT_M))
        yield Prop(Neon(((side * 0.16, 0), (side * HALF_WIDTH_M, 0))), _MARKING, (0, 0, _LIFT_M))
        rail = Box((_RAIL_WIDTH_M, outer_length_m, _RAIL_HEIGHT_M))
        at = (side * (HALF_WIDTH_M + _RAIL_WIDTH_M / 2), 0, _RAIL_HEIGHT_M / 2)
        yield Prop(rail, _RAIL, at, casts_shadow=True)
    for player in (0, 1):
        yield from _end(rink, player)


def _end(rink: Rink, player: int) -> Iterator[Prop]:
    end, color, goal_m = own_end(player), PLAYER_COLORS[player], rink.goal_half_m
    end_y, corner_m = end * HALF_LENGTH_M, 0.0 if rink.classic else CORNER_M
    dim = (color[0] * 0.5, color[1] * 0.5, color[2] * 0.5)
    crease = Neon.arc(goal_m + 0.03, 180 * player, 180 * player + 180)
    yield Prop(crease, dim, (0, end_y, _LIFT_M))
    mouth = Neon(((-goal_m, 0), (goal_m, 0)), 0.012, 0.05)
    yield Prop(mouth, color, (0, end_y + end * _RAIL_WIDTH_M / 2, _LIFT_M))
    for side in (-1, 1):
        rail = Box((HALF_WIDTH_M - goal_m, _RAIL_WIDTH_M, _RAIL_HEIGHT_M))
        at = (side * (HALF_WIDTH_M + goal_m) / 2, end_y + end * _RAIL_WIDTH_M / 2, 0.013)
        yield Prop(rail, _RAIL, at, casts_shadow=True)
        edge = [(side * HALF_WIDTH_M, end * 0.03), (side * HALF_WIDTH_M, end_y - end * corner_m)]
        if corner_m:
            edge.append((side * (HALF_WIDTH_M - corner_m), end_y))
            inset_m = (corner_m - 0.057 / 2**0.5) / 2
            at = (side * (HALF_WIDTH_M - inset_m), end_y - end * inset_m, 0.0128)
            cut = Box((corner_m * 2**0.5, 0.057, _RAIL_HEIGHT_M))
            yield Prop(cut, _RAIL, at, -45 * side * end, casts_shadow=True)
        edge += [(side * goal_m, end_y), (side * goal_m, end_y + end * _RAIL_WIDTH_M)]
        yield Prop(Neon(tuple(edge), 0.007, 0.04), color, (0, 0, _RAIL_HEIGHT_M + _LIFT_M))


def _mallet(rink: Rink, player: int) -> Iterator[Prop]:
    body, color = rink.mallets[player].index, PLAYER_COLORS[player]

    def part(shape: Box | Lathe, x: float = 0.0, z: float = 0.0) -> Prop:
        return Prop(
            shape,
            color,
            (x, 0.0, z),
            body=body,
            glow=0.5 if rink.classic else 0.3,
            casts_shadow=True,
        )

    if not rink.classic:
        yield part(Lathe(_MALLET_PROFILE).scaled(MALLET_RADIUS_M))
        yield Prop(Neon.arc(MALLET_RADIUS_M, halo_m=0.012), color, (0, 0, _LIFT_M), body=body)
        return
    radius_m, height_m = FLAT_MALLET_DEPTH_M / 2, 0.036
    half_m = rink.mallet_half_m - radius_m
    yield part(Box((2 * half_m, FLAT_MALLET_DEPTH_M, height_m)), z=height_m / 2)
    for side in (-1, 1):
        yield part(Lathe(((radius_m, 0), (radius_m, height_m), (0, height_m))), x=side * half_m)
    yield part(Lathe(_MALLET_PROFILE[5:]).scaled(0.042), z=height_m - 0.01)
    glow = Neon(((-half_m, 0), (half_m, 0)), 0.04, 0.02)
    yield Prop(glow, color, (0, 0, _LIFT_M), body=body)


def hockey_scene(rink: Rink, tokens: Mapping[Body, Handicap]) -> Scene:
    puck = rink.puck.index
    props = [*_floor(), *_table(rink), *_mallet(rink, 0), *_mallet(rink, 1)]
    disc = Lathe(_PUCK_PROFILE).scaled(PUCK_RADIUS_M)
    props.append(Prop(disc, _PUCK, body=puck, glow=0.45, casts_shadow=True, trail_m=0.06))
    props.append(
        Prop(
            Neon.arc(PUCK_RADIUS_M, width_m=0.002, halo_m=0.012), _PUCK, (0, 0, _LIFT_M), body=puck
        )
    )
    for token, handicap in tokens.items():
        ring = Neon.arc(TOKEN_RADIUS_M, width_m=0.003, halo_m=0.014)
        props.append(Prop(ring, handicap.color, (0, 0, _LIFT_M), body=token.index))
        name = Lettering(handicap.title, 0.034)
        props.append(Prop(name, handicap.color, (0, 0, 0.005), body=token.index))
    return Scene(tuple(props), _CAMERAS, _LABELS, REACTIONS)

"""The haunted board, its camera, its clock and its sounds."""

import math
import random
from collections.abc import Iterator

from haptic_arcade.games.ghost_maze.board import (
    HALF_BEAM_M,
    HALF_SLIDE_M,
    LEVEL_PITCH_M,
    MARBLE_RADIUS_M,
    TILT_RAD,
    Board,
)
from haptic_arcade.games.ghost_maze.settings import MazeSettings
from haptic_arcade.games.scene import (
    FANFARE,
    Box,
    Camera,
    Chimes,
    Color,
    Label,
    Lathe,
    Lettering,
    Neon,
    Prop,
    Reaction,
    Scene,
    Tone,
    dimmed,
    pentatonic,
    tune,
)
from haptic_arcade.physics import Vec3

_GREEN: Color = (0.3, 1.0, 0.55)
_AMBER: Color = (1.0, 0.62, 0.2)
_VIOLET: Color = (0.6, 0.35, 1.0)
_FRAME: Color = (0.5, 0.27, 0.15)
_BEAM: Color = (0.95, 0.66, 0.38)
_GHOST_BEAM: Color = (0.36, 0.27, 0.7)
_BACK: Color = (0.075, 0.07, 0.19)
_MIST: Color = (0.1, 0.07, 0.24)
_TEXT: Color = (0.62, 0.58, 0.85)
_DEPTH_M = 0.06
_FRONT_M = _DEPTH_M / 2 + 0.001
_BEAM_M = 0.012
_FRAME_M = 0.026
_HALF_GAP_M = 0.036
_FIELD_DEG = 26.0

REACTIONS = {
    "count": Reaction(tune((440,), 0.06, 0.16)),
    "go": Reaction(tune((880,), 0.12, 0.18)),
    # No flash for the walls or a miss, since it would give away a ghost.
    "left-wall": Reaction((Tone(190, 0.16, level=0.8, end_hz=140), Tone(900, 0.03, "noise", 0.4))),
    "right-wall": Reaction((Tone(1250, 0.07, level=0.55), Tone(6000, 0.015, "noise", 0.3))),
    "drop": Reaction(
        (
            Tone(760, 0.14, level=0.5, end_hz=260),
            Tone(330, 0.16, level=0.7, delay_s=0.13),
            Tone(660, 0.25, level=0.3, delay_s=0.13),
        ),
        flash_m=0.12,
    ),
    "too-fast": Reaction(
        tuple(
            Tone(3400 - 400 * n, 0.05, level=0.35, end_hz=2400, delay_s=0.06 * n) for n in range(3)
        )
    ),
    "vanish": Reaction(
        (Tone(520, 1.1, level=0.22, end_hz=1040), Tone(531, 1.1, level=0.22, end_hz=1010)),
        flash_m=0.4,
    ),
    "time-up": Reaction(tune((392, 330, 262), 0.16)),
    "finish": Reaction((*tune((523, 659, 784), 0.08), *FANFARE), flash_m=0.7, confetti_m=0.8),
}

_CHIMES = Chimes(pentatonic(Tone(784, 0.9, level=0.13), 10), per_s=2.5)

_LABELS = (
    Label("clock", (0.96, 0.82), 0.16, align="right"),
    Label("level", (0.96, 0.73), 0.06, _TEXT, "right"),
    Label("banner", (0.0, -0.25), 0.26),
    Label("advice", (0.0, 0.87), 0.08, _GREEN),
)


def _plank(length_m: float, thickness_m: float, x: float, y: float, color: Color) -> Prop:
    shape = Box((thickness_m, length_m, _DEPTH_M))
    return Prop(shape, color, (x, y, 0), 90, casts_shadow=True, wooden=True)


def _case(board: Board) -> Iterator[Prop]:
    half_m, outer_m = board.half_height_m, HALF_BEAM_M + _FRAME_M
    back = Box((2 * HALF_BEAM_M, 2 * half_m, 0.004))
    yield Prop(back, _BACK, (0, 0, -_DEPTH_M / 2), dot_pitch_m=0.02)
    for side in (-1, 1):
        yield _plank(2 * outer_m, _FRAME_M, 0, side * (half_m + _FRAME_M / 2), _FRAME)
        at = (side * (HALF_BEAM_M + _FRAME_M / 2), 0, 0)
        yield Prop(
            Box((_FRAME_M, 2 * half_m, _DEPTH_M)), _FRAME, at, casts_shadow=True, wooden=True
        )
    tray = Neon(((-HALF_BEAM_M, -half_m), (HALF_BEAM_M, -half_m)), 0.003, 0.02)
    yield Prop(tray, dimmed(_GREEN, 0.7), (0, 0, _FRONT_M))
    finish = Lettering("FINISH", 0.04, painted=True)
    yield Prop(finish, dimmed(_GREEN, 0.45), (0, LEVEL_PITCH_M * 0.42 - half_m, -0.027))


def _beam(board: Board, level: int, ghostly: bool) -> Iterator[Prop]:
    hole_m, y = board.holes_m[level], board.beam_y(level)
    for side in (-1, 1):
        lip_m, wall_m = hole_m + side * _HALF_GAP_M, side * HALF_BEAM_M
        color = _GHOST_BEAM if ghostly else _BEAM
        yield _plank(abs(wall_m - lip_m), _BEAM_M, (wall_m + lip_m) / 2, y - _BEAM_M / 2, color)
        if ghostly:
            yield Prop(Neon(((lip_m, y), (wall_m, y)), 0.0015, 0.012), _VIOLET, (0, 0, _FRONT_M))
        lip = Neon(((lip_m, y - 0.002), (lip_m, y - _BEAM_M + 0.002)), 0.005, 0.022)
        yield Prop(lip, _GREEN, (0, 0, _FRONT_M))
    number = Lettering(str(level + 1), 0.034, painted=True)
    at = (0.03 - HALF_BEAM_M, y + LEVEL_PITCH_M * 0.42, -0.027)
    yield Prop(number, dimmed(_VIOLET if ghostly else _AMBER, 0.8), at)


def _marble(body: int) -> Iterator[Prop]:
    ball = Lathe.ball(MARBLE_RADIUS_M)
    yield Prop(ball, (0.8, 0.97, 1.0), body=body, glow=0.3, casts_shadow=True, trail_m=0.04)
    # Spots show it rolling.
    for turn in range(3):
        angle, out_m = math.tau * turn / 3, 0.5 * MARBLE_RADIUS_M
        at = (out_m * math.cos(angle), out_m * math.sin(angle), 0.9 * out_m)
        yield Prop(ball.scaled(0.4), (0.1, 0.5, 0.95), at, body=body, glow=0.3)


def _controls(board: Board, pointer_to_level: int) -> Iterator[Prop]:
    y = board.reach.home[1]
    yield Prop(Neon(((-HALF_SLIDE_M, y), (HALF_SLIDE_M, y)), 0.002, 0.006), dimmed(_TEXT, 0.5))
    yield Prop(Neon(((0, y - 0.01), (0, y + 0.01)), 0.002, 0.006), _TEXT)
    yield Prop(Neon.arc(0.008, width_m=0.004, halo_m=0.008), _GREEN, body=board.knob.index)
    for side in (-1, 1):
        x, y = side * (HALF_BEAM_M + _FRAME_M + 0.014), MARBLE_RADIUS_M
        arrow = Neon(((x + side * 0.016, y + 0.014), (x, y), (x + side * 0.016, y - 0.014)))
        yield Prop(arrow, _GREEN, (0, 0, _FRONT_M), body=pointer_to_level)


def _ghost(at: Vec3, size_m: float, body: int) -> Iterator[Prop]:
    head = Neon.arc(size_m, 0, 180).path_m
    hem = [
        (size_m * (n / 15 - 1), size_m * (0.14 * math.cos(math.pi * n / 5) - 1.3))
        for n in range(31)
    ]
    color = dimmed(_VIOLET, 0.7)
    yield Prop(Neon((*head, *hem, head[0]), 0.04 * size_m, 0.2 * size_m), color, at, 12, body)
    for x in (-0.5 * size_m, 0.15 * size_m):
        eye = Neon(((x, 0.2 * size_m), (x, 0.0)), 0.18 * size_m, 0.15 * size_m)
        yield Prop(eye, color, at, 12, body)


def _night(room: int, half_m: float) -> Iterator[Prop]:
    """A sky that stays level, to see the tilt against."""
    chance, depth_m = random.Random(7), -0.3
    for _ in range(90):
        at = (chance.uniform(-2.4, 2.4) * half_m, chance.uniform(-0.5, 1.4) * half_m, depth_m)
        star = Neon(((0, 0), (1e-4, 0)), 0.004 * half_m, 0.012 * half_m)
        yield Prop(star, dimmed((0.75, 0.75, 1.0), chance.uniform(0.25, 0.9)), at, body=room)
    moon = Lathe.ball(0.13 * half_m)
    yield Prop(
        moon, (0.8, 0.82, 0.7), (-1.62 * half_m, 0.62 * half_m, depth_m), body=room, glow=0.9
    )
    yield from _ghost((1.6 * half_m, 0.0, depth_m), 0.15 * half_m, room)
    for row in range(6):
        y = -half_m * (0.62 + 0.02 * row * (row + 2))
        line = Neon(((-6 * half_m, y), (6 * half_m, y)), 0.003 * half_m, 0.03 * half_m)
        yield Prop(line, dimmed(_MIST, 2.2 - 0.2 * row), (0, 0, depth_m), body=room)


def maze_scene(board: Board, settings: MazeSettings, pointer_to_level: int) -> Scene:
    # The corners must stay in view at full tilt.
    half_m = max(board.half_height_m, 0.3) + 0.04 + HALF_BEAM_M * math.sin(TILT_RAD)
    distance_m, room = half_m / math.tan(math.radians(_FIELD_DEG / 2)), board.room.index
    props = [*_night(room, half_m), *_case(board), *_marble(board.marble.index)]
    props += _controls(board, pointer_to_level)
    for level in range(settings.levels):
        props += _beam(board, level, settings.is_ghostly(level))
    at, up = (0.0, 0.1 * distance_m, distance_m), (0.0, 1.0, 0.0)
    cameras = (
        Camera("Tilting", at, (0, 0, 0), up, _FIELD_DEG, fills_width=True, body=room),
        Camera("Steady", at, (0, 0, 0), up, _FIELD_DEG, fills_width=True),
    )
    return Scene(
        tuple(props),
        cameras,
        _LABELS,
        REACTIONS,
        (_GREEN, _VIOLET),
        background=(0.012, 0.01, 0.04),
        toward_lamp=(-0.25, 0.35, 0.9),
        radius_m=math.hypot(HALF_BEAM_M, board.half_height_m) + 0.1,
        chimes=_CHIMES,
    )

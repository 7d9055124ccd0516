"""One beam with a scale under it, and a pointer."""

from collections.abc import Iterator

from haptic_arcade.games.ghost_maze import GAME
from haptic_arcade.games.ghost_maze.board import HALF_BEAM_M, HALF_RUN_M, MARBLE_RADIUS_M
from haptic_arcade.games.ghost_maze.cues import WALL_EVENTS
from haptic_arcade.games.scene import (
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

MARKS = 10
POINTER_Y_M = 0.075
_WOOD: Color = (0.95, 0.66, 0.38)
_SCALE: Color = (0.68, 0.65, 0.88)
_POINTER: Color = (0.3, 1.0, 0.55)
_THICK_M, _DEPTH_M = 0.022, 0.06


def _beam() -> Iterator[Prop]:
    plank = Box((_THICK_M, 2 * (HALF_BEAM_M + _THICK_M), _DEPTH_M))
    yield Prop(plank, _WOOD, (0, -_THICK_M / 2, 0), 90, wooden=True)
    for side in (-1, 1):
        at = (side * (HALF_BEAM_M + _THICK_M / 2), 0.035, 0)
        yield Prop(Box((_THICK_M, 0.07, _DEPTH_M)), _WOOD, at, wooden=True)
    for mark in range(MARKS + 1):
        x = HALF_RUN_M * (2 * mark / MARKS - 1)
        yield Prop(Neon(((x, -0.035), (x, -0.052)), 0.002, 0.004), _SCALE)
        yield Prop(Lettering(str(mark), 0.028), _SCALE, (x, -0.078, 0))


def locate_scene(marble: int, pointer: int) -> Scene:
    arrow = Neon(((-0.016, 0.026), (0.0, 0.0), (0.016, 0.026), (-0.016, 0.026)), 0.004, 0.012)
    props = (
        *_beam(),
        Prop(Lathe.ball(MARBLE_RADIUS_M), (0.8, 0.97, 1.0), body=marble, glow=0.3),
        Prop(arrow, _POINTER, body=pointer),
        Prop(Neon(((0, 0), (0, -POINTER_Y_M)), 0.001, 0.003), _POINTER, body=pointer),
    )
    reactions = {name: GAME.reactions[name] for name in ("go", "time-up", *WALL_EVENTS)} | {
        "ask": Reaction(tune((660, 880), 0.08)),
        "mark": Reaction((Tone(1500, 0.02, level=0.15),)),
        "answer": Reaction(tune((880, 660), 0.05)),
    }
    return Scene(
        props,
        (Camera("Front", (0, 0.12, 2.4), (0, 0.03, 0), (0, 1, 0), 16.0),),
        (Label("banner", (0.0, 0.5), 0.18),),
        reactions,
        toward_lamp=(-0.25, 0.35, 0.9),
        radius_m=0.8,
    )

"""The arena in the sky of an alien world, its fighters, its cameras and its scoreboard."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from haptic_arcade.games.battle_pong.arena import (
    BALL_RADIUS_M,
    CEILING_M,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PLANE_M,
    TARGET_HALF_M,
    Arena,
)
from haptic_arcade.games.battle_pong.paddle import PADDLE_HALF_M
from haptic_arcade.games.battle_pong.sounds import MUSIC, REACTIONS
from haptic_arcade.games.battle_pong.status import MINES
from haptic_arcade.games.battle_pong.weapons import FIRE_RADIUS_M, NO_FIRE_M, TRIP_M
from haptic_arcade.games.scene import (
    WHITE,
    Box,
    Camera,
    Color,
    Flames,
    Label,
    Lathe,
    Meter,
    Neon,
    Prop,
    Scene,
    dimmed,
)
from haptic_arcade.games.terms import own_end

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter

FULL_HEALTH = 99
# Neither is blue, which is the spin paddle's.
PLAYER_COLORS: tuple[Color, Color] = ((1.0, 0.6, 0.12), (0.35, 1.0, 0.4))
SPIN_BLUE: Color = (0.1, 0.45, 1.0)
MINE_RED: Color = (1.0, 0.08, 0.05)
MINE_BLACK: Color = (0.02, 0.02, 0.025)
_FLOORS: tuple[Color, Color] = ((0.78, 0.6, 0.62), (0.5, 0.72, 0.72))
_STONE: Color = (0.3, 0.2, 0.42)
_ARMOUR: Color = (0.62, 0.64, 0.74)
_FIELD: Color = (0.42, 0.2, 0.7)
_FLAME: Color = (1.0, 0.42, 0.08)
_PARAPET_M = 0.7
_LIFT_M = 0.01

_SKY = Lathe(((48.0, 34.0), (48.0, -40.0)))
_TUSK = Lathe(((0.34, 0.0), (0.3, 0.8), (0.16, 1.3), (0.2, 1.5), (0.1, 3.2), (0.0, 4.3)), 6)
_TORSO = Lathe(
    ((0.0, 0.22), (0.12, 0.4), (0.2, 0.8), (0.17, 0.92), (0.38, 1.25), (0.33, 1.4), (0.08, 1.46)),
    10,
)
_BARREL = Lathe(((0.09, -0.5), (0.06, -0.38), (0.06, 0.15), (0.085, 0.34), (0.0, 0.3)), 10)
_ROCKET = Lathe(((0.0, -0.25), (0.13, -0.3), (0.07, -0.12), (0.09, 0.1), (0.0, 0.32)), 8)
_MINE = Lathe(((0.36, 0.0), (0.34, 0.08), (0.2, 0.17), (0.07, 0.19), (0.06, 0.27), (0.0, 0.28)), 12)


def _hoop(radius_m: float, thickness_m: float) -> Lathe:
    angles = (math.tau * n / 4 for n in range(5))
    return Lathe(
        tuple((radius_m + thickness_m * math.cos(a), thickness_m * math.sin(a)) for a in angles), 24
    )


def _grid(half_x: float, low_y: float, high_y: float, pitch_m: float) -> Iterator[Neon]:
    for n in range(round(2 * half_x / pitch_m) + 1):
        x = n * pitch_m - half_x
        yield Neon(((x, low_y), (x, high_y)), 0.008, 0.03)
    for n in range(1, round((high_y - low_y) / pitch_m) + 1):
        y = low_y + n * pitch_m
        yield Neon(((-half_x, y), (half_x, y)), 0.008, 0.03)


def _court(is_solo: bool) -> Iterator[Prop]:
    yield Prop(_SKY, WHITE, skin="sky")
    across = ((-HALF_WIDTH_M, 0.0), (HALF_WIDTH_M, 0.0))
    yield Prop(Neon(across, 0.06, 0.16), (0.8, 0.7, 1.0), (0, 0, _LIFT_M))
    for line in _grid(HALF_WIDTH_M, 0.0, CEILING_M, 0.6) if is_solo else ():
        yield Prop(line, (0.3, 0.6, 0.8), tip_deg=90)
    for side in (-1, 1):
        x = side * (HALF_WIDTH_M + 0.2)
        parapet = Box((0.4, 2 * HALF_LENGTH_M, _PARAPET_M))
        yield Prop(parapet, _STONE, (x, 0, _PARAPET_M / 2), glow=0.3)
        edge = Neon(((0, -HALF_LENGTH_M), (0, HALF_LENGTH_M)), 0.03, 0.1)
        yield Prop(edge, _FIELD, (side * HALF_WIDTH_M, 0, CEILING_M))
        for y in (-1.0, -0.5, 0.0, 0.5, 1.0):
            at = (x + side * 0.15, y * HALF_LENGTH_M, 0.0)
            yield Prop(_TUSK, _STONE, at, glow=0.2)
            color = PLAYER_COLORS[y > 0] if y else WHITE
            yield Prop(Lathe(((0.22, 1.34), (0.23, 1.46)), 6), color, at, glow=1.0)
    for player in (0, 1):
        yield from _half(player)


def _half(player: int) -> Iterator[Prop]:
    end, color = own_end(player), PLAYER_COLORS[player]
    floor = Box((2 * HALF_WIDTH_M + 0.8, HALF_LENGTH_M, 0.5))
    yield Prop(floor, _FLOORS[player], (0, end * HALF_LENGTH_M / 2, -0.25), skin="plates")
    line = Neon(((-HALF_WIDTH_M, 0.0), (HALF_WIDTH_M, 0.0)), 0.015, 0.05)
    yield Prop(line, dimmed(color, 0.5), (0, end * NO_FIRE_M, _LIFT_M))
    yield Prop(line, color, (0, end * HALF_LENGTH_M, _LIFT_M))
    for side in (-1, 1):
        edge = Neon(((0, 0), (0, end * HALF_LENGTH_M)), 0.025, 0.09)
        yield Prop(edge, color, (side * HALF_WIDTH_M, 0, _PARAPET_M + _LIFT_M))
    # The back wall is not drawn for its own player, whose camera may be behind it.
    wall = partial(Prop, at=(0, end * HALF_LENGTH_M, 0), tip_deg=90, unseen_by=player)
    for line in _grid(HALF_WIDTH_M, 0.0, CEILING_M, 1.2):
        yield wall(line, dimmed(color, 0.45))
    for share in (1.0, 0.62, 0.25):
        ring = Neon.arc(share * TARGET_HALF_M, width_m=0.07, halo_m=0.12)
        yield wall(ring, MINE_RED, at=(0, end * HALF_LENGTH_M, PLANE_M), shown_by="targets")


def _body(fighter: Fighter) -> Iterator[Prop]:
    color, ahead = PLAYER_COLORS[fighter.player], fighter.walker.forward
    part = partial(Prop, body=fighter.walker.body.index, glow=0.2, casts_shadow=True)
    yield part(_TORSO, _ARMOUR)
    yield part(Lathe.ball(0.19, 10), _ARMOUR, (0, 0, 1.61))
    yield part(Box((0.3, 0.14, 0.07)), color, (0, ahead * 0.13, 1.63), glow=1.0)
    yield part(Lathe(((0.19, 0.8), (0.21, 0.86), (0.18, 0.93)), 10), color, glow=1.0)
    for side in (-1, 1):
        yield part(Lathe(((0.17, 0.0), (0.15, 0.12), (0.0, 0.42)), 6), color, (side * 0.4, 0, 1.24))
    yield part(Neon.arc(0.3, width_m=0.02, halo_m=0.1), color, (0, 0, 0.2), casts_shadow=False)


def _tools(fighter: Fighter) -> Iterator[Prop]:
    n, color, ahead = fighter.player + 1, PLAYER_COLORS[fighter.player], fighter.walker.forward
    held = partial(Prop, body=fighter.paddle.body.index, glow=0.75, casts_shadow=True)
    for tool, rim in (("plain", color), ("spin", SPIN_BLUE)):
        part = partial(held, shown_by=f"{tool}{n}")
        yield part(_hoop(PADDLE_HALF_M, 0.028), rim, tip_deg=90)
        yield part(Box((0.055, 0.055, 0.26)), _ARMOUR, (0, 0, -PADDLE_HALF_M - 0.14), glow=0.4)
        for offset_m in (-0.18, -0.09, 0.0, 0.09, 0.18):
            length_m = 2 * math.sqrt(PADDLE_HALF_M**2 - offset_m**2)
            yield part(Box((0.008, 0.008, length_m)), dimmed(rim, 0.8), (offset_m, 0, 0))
            yield part(Box((length_m, 0.008, 0.008)), dimmed(rim, 0.8), (0, 0, offset_m))
    part = partial(held, shown_by=f"gun{n}", tip_deg=-90 * ahead)
    slung = (ahead * 0.3, -ahead * 0.3, -0.24)  # clear of the line of sight
    yield part(_BARREL, _ARMOUR, slung, glow=0.1)
    yield part(Lathe(((0.0, -0.505), (0.09, -0.5)), 10), color, slung, glow=1.0)
    yield part(Box((0.04, 0.18, 0.07)), _STONE, (slung[0], slung[1], -0.38))
    for along_m in (-0.3, -0.1, 0.1):
        yield part(Lathe(((0.072, along_m), (0.072, along_m + 0.05)), 10), color, slung)
    for radius_m in (0.012, 0.11):
        sight = Neon.arc(radius_m, width_m=0.012, halo_m=0.02)
        at = (0, ahead * 1.5, 0)
        yield part(sight, WHITE, at, casts_shadow=False, unseen_by=1 - fighter.player)
    marker = Neon.arc(BALL_RADIUS_M, width_m=0.008, halo_m=0.025)
    body = fighter.assist.marker.index
    yield Prop(marker, (0.7, 0.7, 0.8), body=body, tip_deg=90, unseen_by=1 - fighter.player)


def _weapons(fighter: Fighter) -> Iterator[Prop]:
    n, color, ahead = fighter.player + 1, PLAYER_COLORS[fighter.player], fighter.walker.forward
    rocket = partial(Prop, body=fighter.gun.rocket.index, shown_by=f"rocket{n}")
    yield rocket(_ROCKET, color, tip_deg=-90 * ahead, glow=0.7, casts_shadow=True)
    yield rocket(Flames(0.06, (0, -ahead * 1.9, 0), 0.26, 9), _FLAME, (0, -ahead * 0.3, 0))
    for state, shell in (("arming", MINE_RED), ("armed", MINE_BLACK)):
        part = partial(Prop, body=fighter.mines.mine.index, shown_by=f"{state}{n}")
        yield part(_MINE, shell, glow=0.6)
        yield part(
            Neon.arc(TRIP_M, width_m=0.008, halo_m=0.03), dimmed(color, 0.5), (0, 0, _LIFT_M)
        )
    fire = partial(Prop, body=fighter.mines.fire.index, shown_by=f"fire{n}")
    yield fire(Flames(0.8 * FIRE_RADIUS_M, (0, 0, 1.4), 0.45, 24), _FLAME, (0, 0, 0.3))
    yield fire(Neon.arc(FIRE_RADIUS_M, width_m=0.03, halo_m=0.2), _FLAME, (0, 0, _LIFT_M))


def _cameras(fighter: Fighter) -> Iterator[Camera]:
    player, ahead = fighter.player, fighter.walker.forward
    x, y, z = fighter.paddle.eye
    body = fighter.walker.body.index
    yield Camera(
        "Player", (x, y, z), (x, y + 2 * ahead, z - 0.4), field_deg=66, player=player, body=body
    )
    yield Camera(
        "Sky", (0, -ahead * 12.0, 6.6), (0, -ahead * 0.9, 0.7), field_deg=47, player=player
    )


def _labels(player: int) -> Iterator[Label]:
    n, side, color = player + 1, own_end(player), PLAYER_COLORS[player]
    yield Label(f"health{n}", (side * 0.025, 0.86), 0.13, color, "left" if player else "right")
    yield Label(f"state{n}", (side * 0.33, 0.68), 0.065, WHITE)
    for place, kind in enumerate(MINES):
        at = (side * 0.33 + 0.135 * (place - 1.5), 0.79)
        yield Label(f"{kind}{n}", at, 0.038, (0.8, 0.78, 0.92))
        yield Label(f"{kind}{n}*", at, 0.042, color)


def pong_scene(arena: Arena, fighters: Sequence[Fighter]) -> Scene:
    props = list(_court(is_solo=len(fighters) == 1))
    ball = Lathe.ball(BALL_RADIUS_M, 20)
    props.append(Prop(ball, WHITE, body=arena.ball.index, glow=0.6, casts_shadow=True, skin="ball"))
    cameras: list[Camera] = []
    labels = [Label("banner", (0.0, 0.3), 0.18)]
    for fighter in fighters:
        props += [*_body(fighter), *_tools(fighter), *_weapons(fighter)]
        cameras += _cameras(fighter)
        labels += _labels(fighter.player)
    meters = tuple(
        Meter(player, (own_end(player) * 0.135, 0.9), own_end(player) * 0.45, FULL_HEALTH)
        for player in range(len(fighters))
    )
    return Scene(
        tuple(structs.replace(prop, matte=True) for prop in props),
        tuple(cameras),
        tuple(labels),
        REACTIONS,
        PLAYER_COLORS,
        toward_lamp=(0.0, 0.0, 1.0),
        radius_m=HALF_LENGTH_M + 0.5,
        meters=meters,
        music=MUSIC,
    )

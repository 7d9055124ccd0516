"""How a game looks and sounds, as data. Recordings store it, so they play without the game."""

import math
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from haptic_arcade.errors import ArcadeError
from haptic_arcade.physics import Body, Vec3

Color = tuple[float, float, float]
WHITE: Color = (1.0, 1.0, 1.0)
PLAYER_COLORS: tuple[Color, Color] = ((0.1, 0.9, 1.0), (1.0, 0.25, 0.7))
# In the speakers, the heavy motor hums low on the left and the light one an octave up on the right.
MOTOR_HZ = (110, 220)

_Path = Annotated[tuple[tuple[float, float], ...], Meta(min_length=2, max_length=256)]
_Positive = Annotated[float, Meta(gt=0, le=1000)]
_Hertz = Annotated[float, Meta(ge=1, le=20_000)]
_Edge = Annotated[float, Meta(ge=-1, le=1)]
_BodyIndex = Annotated[int, Meta(ge=0, le=255)]


class Box(Struct, frozen=True, tag="box"):
    size_m: Vec3


class Lathe(Struct, frozen=True, tag="lathe"):
    """A solid turned about z, from points of (radius, height) listed from the bottom up."""

    profile_m: _Path
    sides: Annotated[int, Meta(ge=3, le=64)] = 28

    @classmethod
    def ball(cls, radius_m: float, sides: int = 28) -> "Lathe":
        rings = 3 * sides // 7
        angles = (math.pi * n / rings for n in range(rings + 1))
        return cls(tuple((radius_m * math.sin(a), -radius_m * math.cos(a)) for a in angles), sides)

    def scaled(self, factor: float) -> "Lathe":
        profile_m = tuple((across * factor, up * factor) for across, up in self.profile_m)
        return Lathe(profile_m, self.sides)


class Neon(Struct, frozen=True, tag="neon"):
    """A level line of light with a halo. It closes if it ends where it began."""

    path_m: _Path
    width_m: _Positive = 0.004
    halo_m: _Positive = 0.02

    @classmethod
    def arc(
        cls,
        radius_m: float,
        start_deg: float = 0.0,
        end_deg: float = 360.0,
        *,
        width_m: float = 0.004,
        halo_m: float = 0.02,
    ) -> "Neon":
        angles = (math.radians(start_deg + (end_deg - start_deg) * n / 40) for n in range(41))
        path = tuple((radius_m * math.cos(a), radius_m * math.sin(a)) for a in angles)
        return cls(path, width_m, halo_m)


class Lettering(Struct, frozen=True, tag="lettering"):
    """Text that faces the camera, in front of everything."""

    text: Annotated[str, Meta(max_length=200)]
    height_m: _Positive
    painted: bool = False
    """It lies level instead, upright along y, and can be covered."""
    readout: str = ""
    """It shows this readout in place of `text`."""


class Flames(Struct, frozen=True, tag="flames"):
    """Tongues of fire that start within a level circle, and die away as they drift."""

    radius_m: _Positive
    drift_m: Vec3
    tongue_m: _Positive
    count: Annotated[int, Meta(ge=1, le=100)]


class Prop(Struct, frozen=True, omit_defaults=True):
    shape: Box | Lathe | Neon | Lettering | Flames
    color: Color
    at: Vec3 = (0.0, 0.0, 0.0)
    """In the world, or relative to its body."""
    turn_deg: float = 0.0
    """About z."""
    body: _BodyIndex | None = None
    """The index of a body whose pose it follows. It is not drawn while the body is not."""
    glow: float = 0.0
    """From 0, lit only by the lamp, to 1, shining by itself."""
    casts_shadow: bool = False
    dot_pitch_m: float = 0.0
    """Covers it with a grid of dots this far apart."""
    trail_m: float = 0.0
    """The width of a trail that it leaves."""
    wooden: bool = False
    """It is waxed planks that run along its y, stained by `color`."""
    tip_deg: float = 0.0
    """About x, before it is turned."""
    skin: Literal["", "plates", "ball", "sky"] = ""
    """A texture: for a level box, a ball, or the inside of a cylinder round the whole scene."""
    matte: bool = False
    """It has no gloss and takes no shadow, and so is quicker to draw."""
    shown_by: str = ""
    """It is drawn only while this readout has text."""
    unseen_by: int | None = None
    """It is left out of this player's views."""


class Camera(Struct, frozen=True):
    name: str
    at: Vec3
    looks_at: Vec3
    up: Vec3 = (0.0, 0.0, 1.0)
    field_deg: Annotated[float, Meta(ge=1, le=150)] = 40.0
    """From top to bottom of a 16:9 window. Other shapes of window show more, never less."""
    player: int | None = None
    """Whose view it is, from 0. None suits everybody."""
    fills_width: bool = False
    """It draws back when a menu or the scope needs room at the sides."""
    body: _BodyIndex | None = None
    """The index of a body that it rides on. Its place and aim are then relative to that.

    A player's own camera does not see that body's props.
    """


class Inset(Struct, frozen=True):
    """A second, fixed view in a corner of the window, which runs from -1 to 1 both ways."""

    camera: Camera
    low_corner: tuple[_Edge, _Edge]
    high_corner: tuple[_Edge, _Edge]


class Label(Struct, frozen=True):
    """Shows one of the game's readouts. The screen runs from -1 to 1 both ways."""

    readout: str
    at: tuple[float, float]
    size: _Positive = 0.06
    color: Color = WHITE
    align: Literal["left", "center", "right"] = "center"


class Meter(Struct, frozen=True):
    """A bar as long as a player's score. A negative width runs leftward from `at`."""

    player: Annotated[int, Meta(ge=0, le=1)]
    at: tuple[_Edge, _Edge]
    width: Annotated[float, Meta(ge=-2, le=2)]
    full_score: Annotated[int, Meta(ge=1)]


class Tone(Struct, frozen=True, omit_defaults=True):
    """One layer of a sound: a pitch that slides while it dies away."""

    hz: _Hertz
    seconds: Annotated[float, Meta(ge=0.001, le=3)]
    wave: Literal["sine", "square", "noise"] = "sine"
    level: Annotated[float, Meta(ge=0, le=1)] = 0.5
    end_hz: _Hertz | None = None
    delay_s: Annotated[float, Meta(ge=0, le=3)] = 0.0


def dimmed(color: Color, share: float) -> Color:
    return color[0] * share, color[1] * share, color[2] * share


def tune(pitches_hz: tuple[float, ...], gap_s: float, level: float = 0.2) -> tuple[Tone, ...]:
    """Notes one after another."""
    return tuple(
        Tone(hz, 3 * gap_s, "square", level, delay_s=index * gap_s)
        for index, hz in enumerate(pitches_hz)
    )


FANFARE = tuple(
    Tone(hz, 0.7, "square", 0.14, delay_s=delay_s)
    for hz, delay_s in ((784, 0.4), (1047, 0.52), (1319, 0.64), (1568, 0.76))
)


class Part(Struct, frozen=True):
    """One instrument. For each step it has semitones above its tone, or None. It repeats."""

    tone: Tone
    notes: Annotated[
        tuple[Annotated[int, Meta(ge=-36, le=36)] | None, ...], Meta(min_length=1, max_length=512)
    ]


class Music(Struct, frozen=True):
    """A loop as long as its longest part."""

    step_s: Annotated[float, Meta(ge=0.02, le=0.25)]
    parts: Annotated[tuple[Part, ...], Meta(min_length=1, max_length=8)]


class Chimes(Struct, frozen=True):
    """Music that never repeats: these tones in turn at random, as the match's seed has it.

    By it, a listener can find their place in a match that has few sounds of its own.
    """

    tones: Annotated[tuple[Tone, ...], Meta(min_length=1, max_length=24)]
    per_s: Annotated[float, Meta(ge=0.1, le=10)]


def pentatonic(lowest: Tone, count: int) -> tuple[Tone, ...]:
    """Notes of which any sound well together."""
    semitones = (12 * (step // 5) + (0, 3, 5, 7, 10)[step % 5] for step in range(count))
    return tuple(msgspec.structs.replace(lowest, hz=lowest.hz * 2 ** (n / 12)) for n in semitones)


class Reaction(Struct, frozen=True):
    """What an event looks and sounds like. Both scale with its strength."""

    sound: Annotated[tuple[Tone, ...], Meta(max_length=16)] = ()
    flash_m: float = 0.0
    """The radius of a flash, in the colour of the event's player."""
    confetti_m: float = 0.0
    """How far confetti flies."""
    upright: bool = False
    """The flash faces the camera. Otherwise it lies level."""
    stings: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """How red the edges of its own player's screen turn."""
    pan: _Edge | None = None
    """From -1, left, to 1, right. With None, the sound comes from the event's place."""


class Scene(Struct, frozen=True):
    props: Annotated[tuple[Prop, ...], Meta(max_length=2000)]
    cameras: Annotated[tuple[Camera, ...], Meta(min_length=1, max_length=16)]
    labels: Annotated[tuple[Label, ...], Meta(max_length=64)] = ()
    reactions: Annotated[dict[str, Reaction], Meta(max_length=256)] = {}
    player_colors: tuple[Color, Color] = PLAYER_COLORS
    background: Color = (0.02, 0.01, 0.05)
    toward_lamp: Vec3 = (-0.68, 0.42, 0.6)
    radius_m: _Positive = 1.2
    """Holds all that casts a shadow, about the origin. It is also the width of the stereo field."""
    inset: Inset | None = None
    meters: Annotated[tuple[Meter, ...], Meta(max_length=8)] = ()
    music: Music | None = None
    chimes: Chimes | None = None

    @property
    def followed_bodies(self) -> list[int]:
        """The bodies whose poses a frame carries, in that order."""
        riders: list[Prop | Camera] = [*self.props, *self.cameras]
        return sorted({each.body for each in riders if each.body is not None})


def _as_number(value: Any) -> float:
    """A user may give a body for its index, or one of NumPy's numbers."""
    return value.index if isinstance(value, Body) else float(value)


def checked_scene(scene: Scene, body_count: int) -> Scene:
    """As the window will read it, so that a mistake is named before anything starts."""
    try:
        scene = msgspec.msgpack.decode(
            msgspec.msgpack.encode(scene, enc_hook=_as_number), type=Scene
        )
    except (TypeError, ValueError) as error:
        raise ArcadeError(f"The game's scene has a mistake: {error}.") from None
    if any(body >= body_count for body in scene.followed_bodies):
        raise ArcadeError("The game's scene names a body that is not in its world.")
    return scene

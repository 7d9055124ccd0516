"""How a throw ended, and how the table stands, in words."""

from collections.abc import Collection, Sequence

from haptic_arcade.games.shuffleboard.scoring import HANGER_POINTS, Markings, Places
from haptic_arcade.games.shuffleboard.table import HALF_LENGTH_M, HALF_WIDTH_M, owner
from haptic_arcade.games.words import who, whose


def throw_ending(
    markings: Markings, places: Places, puck: int, at: Sequence[float], struck: Collection[int]
) -> str:
    """`at` is where the thrown puck lies, on the table or not."""
    if puck in places:
        ending = "short" if markings.is_foul(at[1]) else _place(markings, at[1])
    elif abs(at[0]) > HALF_WIDTH_M and at[1] < HALF_LENGTH_M:
        ending = f"off the {'right' if at[0] > 0 else 'left'} side"
    else:
        ending = "over the end"
    sentences = [f"{who(owner(puck))}: {ending}."]
    for side in sorted({owner(each) for each in struck}):
        fell = any(owner(each) == side and each not in places for each in struck)
        owners = "own" if side == owner(puck) else whose(side)
        sentences.append(f"{'Knocked off' if fell else 'Hit'} {owners} puck.")
    return " ".join(sentences)


def standing(markings: Markings, places: Places) -> str:
    if not places:
        return "The table is empty."
    y, puck = max((y, puck) for puck, (_, y) in places.items())
    return f"{whose(owner(puck))} puck is farthest: {_place(markings, y)}."


def _place(markings: Markings, y: float) -> str:
    if (worth := markings.worth(y)) == HANGER_POINTS:
        return "a hanger"
    return f"zone {worth}"

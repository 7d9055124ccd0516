"""Says how to play a match with the seats and keys that it has."""

from haptic_arcade.display.controls import Controls
from haptic_arcade.display.keymap import DIRECTIONS, key_title
from haptic_arcade.servo.records import Header

_BUTTON_TITLES = {"leftshoulder": "left bumper", "rightshoulder": "right bumper"}


def _button_title(button: str) -> str:
    return _BUTTON_TITLES.get(button, button.capitalize())


def how_to_move(header: Header, controls: Controls, player: int) -> str:
    seat = header.seats[player]
    reach, source = seat.reach, seat.source

    def keys(*ways: str) -> str:
        sets = controls.key_sets[player]
        each_set = (
            "/".join(key_title(controls.keymap[f"keys{n}.{way}"]) for way in ways) for n in sets
        )
        return " or ".join(each_set)

    if reach.tilt_rad:
        if source == "mouse":
            return "Move the mouse left and right to tilt."
        if source == "pad":
            return "Tilt the pad if it has a gyro, or use the left stick."
        return f"Tilt with {keys('left', 'right')}."
    if reach.throws and (grip := header.grip) is not None:
        if source == "mouse":
            return "Pick a lane, hold the mouse button, flick up, and let go."
        if source == "pad":
            button = _button_title(grip.button or "")
            return f"Hold {button}, and push the stick up to wind up. Let go of {button} to throw."
        key = key_title(controls.keymap[f"{header.game}.{grip.name}"])
        return f"Hold {key}, and wind up with {keys('up')}. Let go of {key} to throw."
    if source == "mouse":
        return "Move the mouse."
    if source == "pad":
        return "Left stick or direction pad. Hold A to boost."
    ways = DIRECTIONS if reach.axes[1:] else ("left", "right")
    return f"Move with {keys(*ways)}. Hold {keys('boost')} to boost."


def help_table(header: Header, controls: Controls) -> list[tuple[str, str]]:
    keymap = controls.keymap
    table = [("", line) for line in header.help_lines]
    people = [player for player, seat in enumerate(header.seats) if seat.is_person]
    ways = [(f"Player {player + 1}", how_to_move(header, controls, player)) for player in people]
    table += [("Both players", ways[0][1])] if ways[1:] and ways[0][1] == ways[1][1] else ways
    for action in header.actions:
        pad = f" (pad: {_button_title(action.button)})" if action.button else ""
        table.append((key_title(keymap[f"{header.game}.{action.name}"]), action.title + pad))
    return [
        *table,
        (key_title(keymap["view"]), "Change the view (pad: Y)"),
        (key_title(keymap["scope"]), "Scope of force and motors (pad: X)"),
        (f"Esc, {key_title(keymap['pause'])}", "Pause (pad: Start)"),
        ("F11", "Full screen"),
    ]

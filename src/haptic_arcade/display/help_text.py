"""Says how to play a match with the seats and keys that it has."""

from haptic_arcade.display.controls import Controls
from haptic_arcade.display.keymap import DIRECTIONS, key_title
from haptic_arcade.games.terms import on_buttons
from haptic_arcade.servo.records import Header

_ARROWS = [f"arrow_{way}" for way in DIRECTIONS]
_BUTTON_TITLES = {
    "leftshoulder": "left bumper",
    "rightshoulder": "right bumper",
    "lefttrigger": "left trigger",
    "righttrigger": "right trigger",
    "dpup": "up",
    "dpdown": "down",
    "dpleft": "left",
    "dpright": "right",
}


def _button_title(button: str) -> str:
    return _BUTTON_TITLES.get(button, button.capitalize())


def _how_with_device(header: Header, controls: Controls, player: int, walking_keys: str) -> str:
    seat = header.seats[player]
    if seat.reach.is_pose:
        return f"Walk with {walking_keys}. Your hand follows the {seat.name}."
    if seat.reach.throws and (grip := header.grip) is not None:
        key = key_title(controls.keymap[f"{header.game}.{grip.name}"])
        forward = "forward" if seat.reach.axes[1:] else "right"
        return f"Hold {'the button or ' * bool(seat.buttons)}{key}, flick {forward}, and let go."
    return f"Tilt with the {seat.name}." if seat.reach.tilt_rad else f"Move the {seat.name}."


def how_to_move(header: Header, controls: Controls, player: int) -> str:
    seat = header.seats[player]
    reach, source = seat.reach, seat.source

    def keys(*ways: str, sets: tuple[int, ...] = ()) -> str:
        sets = sets or controls.key_sets[player]
        named = ([controls.keymap[f"keys{n}.{way}"] for way in ways] for n in sets)
        return " or ".join(
            "the arrow keys" if each == _ARROWS else "/".join(map(key_title, each))
            for each in named
        )

    if source == "device":
        return _how_with_device(header, controls, player, keys(*DIRECTIONS, sets=(1,)))
    if reach.is_pose:
        if source == "pad":
            return "Walk with the left stick. Move your hand with the right stick, or the gyro."
        hand = "the mouse" if source == "mouse" else keys(*DIRECTIONS)
        return f"Walk with {keys(*DIRECTIONS, sets=(1,))}. Move your hand with {hand}."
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
    """The game, and how each player moves."""
    table = [("", line) for line in header.help_lines]
    people = [player for player, seat in enumerate(header.seats) if seat.is_person]
    ways = [(f"Player {player + 1}", how_to_move(header, controls, player)) for player in people]
    table += [("Both players", ways[0][1])] if ways[1:] and ways[0][1] == ways[1][1] else ways
    if controls.walker in controls.mouse_players:
        table.append(("Wheel", "Reach in and out"))
        table.append(("Right button", "Drag to turn your hand. The middle button straightens it"))
    return table


def key_table(header: Header, controls: Controls) -> list[tuple[str, str]]:
    keymap, table = controls.keymap, []
    buttons = on_buttons(header.actions)[: max(seat.buttons for seat in header.seats)]
    for action in header.actions:
        keys = [keymap[f"{header.game}.{action.name}"], *filter(None, [action.other_key])]
        titles = [
            *["Click"] * (action.by_hand and bool(controls.mouse_players)),
            *map(key_title, keys),
            *[f"{key_title(action.second_key)} for player 2"] * bool(action.second_key),
        ]
        pad = f" (pad: {_button_title(action.button)})" if action.button else ""
        pad = f" (device: button {buttons.index(action) + 1})" if action in buttons else pad
        table.append((", ".join(titles), action.title + pad))
    return [
        *table,
        (key_title(keymap["forces"]), "Forces off or on (pad: press right stick)"),
        (key_title(keymap["view"]), "Change the view (pad: Y)"),
        (key_title(keymap["scope"]), "Scope of force and motors (pad: X)"),
        (f"Esc, {key_title(keymap['pause'])}", "Pause (pad: Start)"),
        (key_title(keymap["status"]), "Say the status (pad: press left stick)"),
        (key_title(keymap["repeat"]), "Say that again (pad, in menus: Y)"),
        (key_title(keymap["speech"]), "Speech on or off"),
        ("F11", "Full screen"),
    ]

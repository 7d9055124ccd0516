"""The pages of the menu that change what is remembered."""

from functools import partial

from haptic_arcade.devices.device import PAD_THRESHOLDS
from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.menu import Page, Row
from haptic_arcade.display.page_parts import Host, back_row, link_row, option_row
from haptic_arcade.display.preferences import MAX_PAD_STRENGTH, MAX_PAD_THRESHOLD, Preferences
from haptic_arcade.games.catalog import working_games
from haptic_arcade.games.options import options_of
from haptic_arcade.servo.messages import PadInfo

_NEXT_MATCH = "It applies from the next match."
_AIDS = {
    "speech": "Menus, scores and results are spoken. On uses the system's voice if need be.",
    "guide": f"Touch and sound say where the target is, and how soon it comes. {_NEXT_MATCH}",
    "speed": f"Slows the game. {_NEXT_MATCH}",
    "high_contrast": "Bright text and pieces on black.",
    "mono_sound": "Both ears get the same sound.",
    "grip_toggles": f"One press takes hold, and the next lets go. {_NEXT_MATCH}",
}


def _pad_row(host: Host, pad: PadInfo) -> Row:
    strengths = host.preferences.pad_strengths
    strength = strengths.get(pad.name, 1.0)

    def adjust(direction: int) -> None:
        strengths[pad.name] = round(min(max(strength + 0.1 * direction, 0), MAX_PAD_STRENGTH), 2)
        host.remember()
        host.try_pad(pad.number)

    return Row(f"Gamepad {pad.number} rumble", value=f"{strength:.0%}", adjust=adjust)


def _threshold_row(host: Host, pad: PadInfo, motor: int) -> Row:
    thresholds = list(host.preferences.pad_thresholds.get(pad.name, PAD_THRESHOLDS))

    def adjust(direction: int) -> None:
        wanted = thresholds[motor] + 0.02 * direction
        thresholds[motor] = round(min(max(wanted, 0), MAX_PAD_THRESHOLD), 2)
        host.preferences.pad_thresholds[pad.name] = (thresholds[0], thresholds[1])
        host.remember()
        host.try_pad(pad.number, motor)

    title = f"    {('Left', 'Right')[motor]} threshold"
    return Row(title, value=f"{thresholds[motor]:.0%}", adjust=adjust)


def _preference_row(host: Host, key: str, hint: str = "") -> Row:
    option, preferences = options_of(Preferences)[key], host.preferences
    return option_row(host, option, getattr(preferences, key), partial(setattr, preferences), hint)


def accessibility(host: Host) -> Page:
    rows = [_preference_row(host, key, hint) for key, hint in _AIDS.items()]
    return Page("Accessibility", [*rows, back_row(host)])


def settings(host: Host) -> Page:
    levels = ("effects_volume", "music_volume", "motor_sound_volume", "haptic_strength", "scope")
    rows = [link_row(host, "Accessibility", accessibility)]
    rows += [_preference_row(host, key) for key in levels]
    for pad in host.pads:
        if pad.motors:
            rows += [
                _pad_row(host, pad),
                _threshold_row(host, pad, 0),
                _threshold_row(host, pad, 1),
            ]
    footer = "With no motors in your hands, you hear their levels as a soft hum, left and right."
    return Page("Settings", [*rows, link_row(host, "Keys", keys), back_row(host)], footer=footer)


def keys(host: Host) -> Page:
    keymap = Keymap.for_all_games(host.preferences.keys)

    def reset() -> None:
        keymap.reset()
        host.menu.notice = "Every key is back to its default."
        host.remember()

    rows, heading, games = [], "", dict(working_games())
    for name, binding in keymap.bindings.items():
        if (game := name.partition(".")[0]) in games and game != heading:
            heading = game
            rows.append(Row(games[game].title))
        rebind = partial(host.await_key, partial(keymap.rebind, name))
        rows.append(Row(binding.title, rebind, key_title(keymap[name])))
    footer = "Choose a line, then press its new key."
    return Page("Keys", [*rows, Row("Reset all keys", reset), back_row(host)], footer=footer)

"""Puts what the servo reports into words, with a window or without."""

import re

from haptic_arcade.display.speech import Voice, sentences, spelt
from haptic_arcade.games.terms import Event
from haptic_arcade.games.words import score_words
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import COMPILING, WAITING, Report
from haptic_arcade.servo.records import Header, Result

ON_AIR = "On air. The link is in the terminal."


def with_code_spelt(notice: str) -> str:
    return re.sub(r"(?<=with the code )[\w-]+", lambda code: spelt(code[0]), notice)


def verdict(result: Result) -> str:
    if result.race_s is not None:
        return "Finished"
    return "Match over" if result.winner is None else f"Player {result.winner} wins"


def result_words(result: Result) -> str:
    if result.race_s is not None:
        return f"{verdict(result)} in {result.race_s:.2f} seconds."
    return sentences(verdict(result), score_words(result.scores))


def line_up(header: Header) -> str:
    seats = (f"Player {player}: {seat.name}" for player, seat in enumerate(header.seats, 1))
    return sentences(header.title, *seats)


class Bulletins:
    """Changes in the devices and the clock. With no window they are printed for everybody."""

    def __init__(self) -> None:
        self._was_paused = False
        self._device_notices: dict[int, str] = {}

    def of(self, report: Report) -> str:
        match report:
            case messages.Opening(text):
                return text
            case messages.Gauge(player, notice=notice):
                known, self._device_notices[player] = self._device_notices.get(player), notice
                return "" if notice == known else notice
            case messages.Forces(on):
                return f"Forces and motors are {'on' if on else 'off'}."
            case messages.Begun():
                self._was_paused = False
            case messages.Held(held, reason) if reason != WAITING and (held or self._was_paused):
                self._was_paused = held
                return f"Paused. {reason}" if held else "Resumed."
        return ""


class Commentary:
    """What is said wherever a match is played, besides the bulletins."""

    def __init__(self, voice: Voice, *, is_compiling_printed: bool = False) -> None:
        self._voice, self._is_compiling_printed = voice, is_compiling_printed
        self._is_compiling = False
        self._pads: dict[int, str] | None = None

    def hear(self, report: Report) -> None:
        voice = self._voice
        match report:
            case Event(words=words):
                voice.say_news(words)
            case messages.Notice(text):
                voice.say_news(with_code_spelt(text), is_printed=True)
            case messages.Compiling() if not self._is_compiling:
                self._is_compiling = True
                voice.say_news(COMPILING, is_printed=self._is_compiling_printed)
            case messages.Found(pads):
                known, self._pads = self._pads, {pad.number: pad.name for pad in pads}
                if known is not None and known != self._pads:
                    changes = [f"{known[n]} is unplugged" for n in known.keys() - self._pads]
                    changes += [
                        f"{pad.name} is plugged in" for pad in pads if pad.number not in known
                    ]
                    voice.say_news(sentences(*changes))

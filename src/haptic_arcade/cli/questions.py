"""Asks the person at the terminal, and never anything else."""

import contextlib
import sys
from collections.abc import Sequence
from typing import TypeVar

from haptic_arcade.cli.terminal import say
from haptic_arcade.errors import ArcadeError

Choice = TypeVar("Choice", bound=str)


def require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise ArcadeError("This setup asks you to move the device. Run it in a terminal.")


def ask(question: str) -> str:
    require_terminal()
    print(question, end=" ", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise ArcadeError("The setup was not finished, so nothing was saved.")
    return line.strip().lower()


def instruct(step: str) -> None:
    ask(f"{step} Then press Enter.")


def choose(question: str, choices: Sequence[Choice]) -> Choice:
    """Enter takes the first. The start of a word is enough."""
    while True:
        answer = ask(f"{question} [{'/'.join(choices)}; Enter for {choices[0]}]") or choices[0]
        meant = [each for each in choices if each == answer] or [
            each for each in choices if each.startswith(answer)
        ]
        if len(meant) == 1:
            return meant[0]
        say(f"Type one of: {', '.join(choices)}.")


def ask_number(question: str, low: float, high: float, usual: float | None = None) -> float:
    while True:
        answer = ask(question if usual is None else f"{question} [Enter for {usual:.4g}]")
        if not answer and usual is not None:
            return usual
        with contextlib.suppress(ValueError):
            if low <= (number := float(answer.replace(",", "."))) <= high:
                return number
        say(f"Type a number from {low:g} to {high:g}.")

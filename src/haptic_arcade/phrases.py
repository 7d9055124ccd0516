"""Turns of phrase that messages of every kind share."""

import sys


def quoted(text: str) -> str:
    """Short, and safe to print."""
    return repr(text[:40] + "…" * (len(text) > 40))


def install_command(package: str) -> str:
    """By this Python, since a bare `pip` may belong to another."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"`{python} -m pip install {package}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

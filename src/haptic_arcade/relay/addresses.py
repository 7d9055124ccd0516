"""Relays' addresses, as people type them."""

import contextlib
from urllib.parse import urlsplit

from haptic_arcade.errors import ArcadeError

KEY_VARIABLE = "HAPTIC_ARCADE_RELAY_KEY"


def url_of(address: str, port: int, *, is_secure: bool = False) -> str:
    return f"http{'s' * is_secure}://{f'[{address}]' if ':' in address else address}:{port}"


def checked_url(text: str) -> str:
    """With no closing slash, query or fragment."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(text := text.strip())
        is_plain = text.isascii() and text.isprintable() and " " not in text and not parts.username
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
    raise ArcadeError(
        "A relay's address is like https://relay.example.org or http://192.168.1.20:47810, "
        "with no name or password in it."
    )

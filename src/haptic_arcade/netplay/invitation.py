"""Where two players meet and by what code, as they type it."""

import secrets
from typing import NamedTuple
from urllib.parse import urlsplit

from haptic_arcade.errors import ArcadeError

USUAL_PORT = 47800
MAX_CODE_LENGTH = 64
# No two of these look alike. Eight of them are 39 bits.
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


class Invitation(NamedTuple):
    is_host: bool
    address: str
    """A host that gives none listens on all of its own."""
    port: int
    code: str

    @property
    def place(self) -> str:
        return (
            f"[{self.address}]:{self.port}"
            if ":" in self.address
            else f"{self.address}:{self.port}"
        )


def plain_code(code: str) -> str:
    """Letter case, spaces and hyphens do not count."""
    return "".join(code.casefold().replace("-", " ").split())


def hosting(place: str, code: str | None) -> Invitation:
    """`place` is [ADDRESS:]PORT. With no code, one is made up."""
    if code is None:
        code = "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(2))
    place = place.strip()
    example = f"{USUAL_PORT} for every address, or 127.0.0.1:{USUAL_PORT} for one"
    address, port = _split(place if ":" in place else f":{place}", example, place)
    return Invitation(True, address, port, _checked(code))


def joining(place: str, code: str | None) -> Invitation:
    """`place` is ADDRESS[:PORT]."""
    example = f"192.168.1.20:{USUAL_PORT} or their-laptop:{USUAL_PORT}"
    address, port = _split(place.strip(), example, place)
    if not address or address.isdecimal():
        raise ArcadeError(f"To join, give the host's name or address, such as {example}.")
    if not code:
        raise ArcadeError("To join, you need the join code. The host's screen shows it.")
    return Invitation(False, address, port, _checked(code))


def _split(place: str, example: str, typed: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{place}")
        address, port = parts.hostname or "", USUAL_PORT if parts.port is None else parts.port
        address.encode("idna")
        if port and parts.netloc == place and not {"@", " "} & set(place) and place.isprintable():
            return address, port
    except ValueError:
        pass
    raise ArcadeError(
        f"{typed[:80]!r} is not a place to meet. Write it as {example}. Ports run from 1 to 65535."
    )


def _checked(code: str) -> str:
    if not (plain_code(code) and len(code) <= MAX_CODE_LENGTH and code.strip().isprintable()):
        raise ArcadeError(f"A join code has from 1 to {MAX_CODE_LENGTH} letters or digits.")
    return code.strip()

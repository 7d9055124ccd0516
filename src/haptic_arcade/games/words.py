"""Words that suit whoever hears them. A game names its players, and each machine fills that in."""

import re
from collections.abc import Sequence

_NAMING = re.compile(r"\{player ([12])('s)?\}")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))(?:you|opponent|player)")


def who(player: int) -> str:
    """It becomes "you", "opponent" or "player 1", so no verb may have to agree with it."""
    return f"{{player {player + 1}}}"


def whose(player: int) -> str:
    return f"{{player {player + 1}'s}}"


def tally(scores: Sequence[int], first: int = 0) -> str:
    order = sorted(range(len(scores)), key=lambda player: player != first)
    return ", ".join(f"{who(player)} {scores[player]}" for player in order) + "."


def score_words(scores: Sequence[int]) -> str:
    return f"The score is {' to '.join(map(str, scores))}."


def spoken(words: str, listener: int | None) -> str:
    """With no one listener, players go by their numbers."""

    def name(found: re.Match[str]) -> str:
        if int(found[1]) - 1 == listener:
            return "your" if found[2] else "you"
        return (f"player {found[1]}" if listener is None else "opponent") + (found[2] or "")

    return _SENTENCE_START.sub(lambda found: found[0].capitalize(), _NAMING.sub(name, words))

"""Turns of phrase that messages of every kind share."""


def quoted(text: str) -> str:
    """Short, and safe to print."""
    return repr(text[:40] + "…" * (len(text) > 40))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

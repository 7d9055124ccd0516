"""Keeps the best times that were set with help apart from the rest."""

from haptic_arcade.servo.messages import Aids


def aided_course(course: str, aids: Aids) -> str:
    """The name under which times on a game's course are kept. What is no race has none."""
    slower = f", {aids.pace:.0%} speed" if aids.pace != 1 else ""
    return course and course + ", guided" * aids.guide + slower

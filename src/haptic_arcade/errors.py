"""Errors that reach a user as one short message, never as a traceback."""


class ArcadeError(Exception):
    """Something a user can put right. The message names the cause and the cure."""


class FaultError(ArcadeError):
    """Play cannot go on safely. Whoever catches this has to stop every output."""


class OutOfReachError(FaultError):
    """A device that may still be pushing can no longer be told to stop."""


class AbsentError(ArcadeError):
    """A device is not there, as against there and faulty."""


class NoScreenError(ArcadeError):
    """There is nowhere to open a window. The message is only the cause."""

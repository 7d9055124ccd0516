"""Matches between two machines: finding each other, and carrying the packets."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from haptic_arcade.netplay.invitation import Invitation
    from haptic_arcade.netplay.meeting import Meeting
    from haptic_arcade.servo.messages import Start
    from haptic_arcade.servo.session import Session


def meet(session: Session, request: Start, invitation: Invitation) -> Meeting:
    """From now until it is closed, the meeting starts the session's matches."""
    from haptic_arcade.netplay import guest, host  # noqa: PLC0415 - asyncio would slow every start

    meeting = (host.Host if invitation.is_host else guest.Guest)(session, request, invitation)
    meeting.open()
    return meeting

"""Recordings: MCAP files of JSON messages, one topic for each kind of record."""

from haptic_arcade.games.terms import Event
from haptic_arcade.servo.records import Frame, Header, Input, Result

PROFILE = "haptic-arcade"
FORMAT_VERSION = 1
TOPICS = {
    Header: "/header",
    Frame: "/frames",
    Event: "/events",
    Input: "/inputs",
    Result: "/result",
}

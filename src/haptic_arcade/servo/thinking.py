"""Gets a game's questions answered by its `plan`: at once in a simulation, or else elsewhere."""

import contextlib
from collections import deque
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from haptic_arcade.errors import FaultError
from haptic_arcade.games.game import AnyGame, Game
from haptic_arcade.games.terms import Thought
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.spawn import spawned

MAX_OPEN_QUESTIONS = 64


class Begin(Struct, frozen=True, tag=True):
    game: str


class Question(Struct, frozen=True, tag=True):
    content: Any


class Answer(Struct, frozen=True):
    content: Any = None
    failure: str = ""


class Thinker(Protocol):
    def begin(self, name: str, game: type[AnyGame]) -> None: ...
    def ask(self, thought: Thought) -> None: ...


def _as_sent(value: object) -> object:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))


class ThinksAtOnce:
    """Data comes out in the form that it would have after crossing to another process."""

    def begin(self, name: str, game: type[AnyGame]) -> None:
        self._plan = game.plan

    def ask(self, thought: Thought) -> None:
        thought.answer = _as_sent(self._plan(_as_sent(thought.question)))


class ThinksElsewhere:
    """Asks a process of its own, and never waits. A thread would hold up the loop's interpreter."""

    def __init__(self) -> None:
        self._process = contextlib.ExitStack()
        self._link: Link[Answer] | None = None
        self._open: deque[Thought] = deque()

    def begin(self, name: str, game: type[AnyGame]) -> None:
        if game.plan is Game.plan:
            self.close()
            return
        if self._link is None:
            child = self._process.enter_context(spawned("haptic_arcade.servo.thinker"))
            self._link = Link(child.connection, Answer)
        self._link.queue(Begin(name))

    def ask(self, thought: Thought) -> None:
        if self._link is None:
            raise NotImplementedError("a game that thinks needs a plan")
        if len(self._open) == MAX_OPEN_QUESTIONS:
            raise FaultError(f"the game has over {MAX_OPEN_QUESTIONS} questions unanswered")
        self._open.append(thought)
        self._link.queue(Question(thought.question))

    def poll(self) -> None:
        if self._link is None or not (self._open or self._link.backlog_bytes):
            return
        try:
            self._link.flush()
            answers = self._link.receive()
        except LinkClosedError:
            raise FaultError("the bot's thinking process stopped unexpectedly") from None
        for answer in answers:
            if answer.failure:
                raise FaultError(answer.failure)
            self._open.popleft().answer = answer.content

    def forget(self) -> None:
        """At the end of a match. A process that is still at work, or stuck, is not kept."""
        if self._open or (self._link is not None and self._link.backlog_bytes):
            self.close()

    def close(self) -> None:
        self._process.close()
        self._link = None
        self._open.clear()

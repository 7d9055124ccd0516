"""The process in which bots think, from its start to its end."""

import contextlib
import select

from haptic_arcade.games.catalog import find_game
from haptic_arcade.games.terms import Thought
from haptic_arcade.physics import World
from haptic_arcade.priority import give_way
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.spawn import join_parent
from haptic_arcade.servo.thinking import Answer, Begin, Question, ThinksAtOnce
from haptic_arcade.user_code import describe_failure


def main() -> None:
    link: Link[Begin | Question] = Link(join_parent(), Begin | Question)
    give_way()
    World()  # loads the kernel before it is needed
    thinker = ThinksAtOnce()
    while True:
        select.select([link.connection], [link.connection] if link.backlog_bytes else [], [])
        for message in link.receive():
            try:
                if isinstance(message, Begin):
                    thinker.begin(message.game, find_game(message.game))
                else:
                    thinker.ask(thought := Thought(message.content, 0.0))
                    link.queue(Answer(thought.answer))
            except (Exception, SystemExit) as error:  # a game may raise anything
                link.queue(Answer(failure=describe_failure(error)))
        link.flush()


if __name__ == "__main__":
    with contextlib.suppress(LinkClosedError):
        main()

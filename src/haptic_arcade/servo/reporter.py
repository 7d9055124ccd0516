"""Tells of a match as it goes, with words and a guide for the people at this machine."""

from collections.abc import Callable, Sequence

from msgspec import structs

from haptic_arcade.games.game import AnyGame
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.signals import SIGNALS
from haptic_arcade.games.terms import Event
from haptic_arcade.games.words import spoken
from haptic_arcade.physics.kernel.vectors import ZERO
from haptic_arcade.servo.course import aided_course
from haptic_arcade.servo.guide import Guide
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.peer.peer import Peer
from haptic_arcade.servo.records import Frame, Header, Record, first_person_in
from haptic_arcade.servo.seat import Seat


class Reporter:
    """Making one sends the header."""

    def __init__(
        self,
        output: Callable[[Record], None],
        request: Start,
        game: AnyGame,
        scene: Scene,
        seats: Sequence[Seat],
        peer: Peer | None,
    ) -> None:
        self.send = output
        self._game, self._seats, self._peer = game, seats, peer
        infos = tuple(seat.info for seat in seats)
        self._people = [player for player, info in enumerate(infos) if info.is_person]
        self._guide: Guide | None = None
        if request.aids.guide and game.has_guide():
            # There is one pair of speakers, so only one player can have it.
            self._guide = Guide(game, first_person_in(infos))
            seats[self._guide.player].guide = self._guide
            sounds = {name: signal.reaction for name, signal in SIGNALS.items()}
            scene = structs.replace(scene, reactions=scene.reactions | sounds)
        self._followed = [game.world.bodies[index] for index in scene.followed_bodies]
        self._slots = {body.index: slot for slot, body in enumerate(self._followed)}
        output(
            Header(
                game.name,
                game.title,
                request.seed,
                structs.asdict(game.settings),
                infos,
                scene,
                game.offered_actions,
                game.help_lines,
                game.takes_turns,
                aided_course(game.course(game.settings), request.aids),
                self._guide.player if self._guide else None,
                request.aids.pace,
            )
        )

    def send_event(self, event: Event) -> None:
        self.send(self._worded(event) if event.words else event)
        if self._guide is not None:
            self._guide.give_way(event.time_s)

    def send_frame(self, time_s: float, *, is_last: bool) -> None:
        poses: list[float] = []
        for body in self._followed:
            poses += body.pose
        if self._peer is not None:
            self._peer.mirror.smooth(poses, self._slots)
        # Its signals are no part of the match: they are not counted, or told to another machine.
        if (guide := self._guide) and not is_last and (name := guide.signal(time_s)):
            self.send(Event(name, time_s, guide.player, ZERO, 1.0))
            self._seats[guide.player].play_signal(name, time_s)
        seats = [seat.frame(time_s) for seat in self._seats]
        self.send(Frame(time_s, poses, self._game.whole_scores(), self._game.texts(), seats))

    def _worded(self, event: Event) -> Event:
        if event.name in self._game.asides and event.player not in self._people:
            return structs.replace(event, words="")
        listener = self._people[0] if len(self._people) == 1 else None
        return structs.replace(event, words=spoken(event.words, listener))

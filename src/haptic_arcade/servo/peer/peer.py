"""The other machine, as one match sees it.

Packets arrive in order. So the right to decide, which travels in one of them, is never in two
places, and all that was decided before it was handed over is known by the time that it arrives.
"""

import re
from collections.abc import Callable

import msgspec

from haptic_arcade.games.sharing import AnySharedGame, SharedGame, leader
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.messages import WAITING
from haptic_arcade.servo.peer.mirror import Changes, Mirror, motion_of
from haptic_arcade.servo.peer.packets import (
    MAX_ACTIONS,
    MAX_EVENTS,
    MAX_WORDS_LENGTH,
    PER_UNIT,
    SYNC_HZ,
    Happening,
    Packet,
    PeerError,
    Play,
    Player,
)
from haptic_arcade.servo.peer.playout import Playout
from haptic_arcade.servo.peer.prediction import Prediction
from haptic_arcade.servo.peer.tally import Tally

HOST = 0
# With no news, a packet goes out every this many ticks.
SEND_EVERY_TICKS = 3
# After an upset one goes out on every tick, for as long as a soft contact may last.
HURRIED_TICKS = 8
OVERDUE_S = 0.25
MAX_READOUTS = 64

_encode = msgspec.msgpack.Encoder().encode


class Peer:
    def __init__(
        self, game: AnySharedGame, here: int, number: int, send: Callable[[Packet], None]
    ) -> None:
        self.ticks = 0
        self.events: list[Event] = []
        """From the other machine, for the match to take."""
        self.fault = ""
        """Why it is no longer listened to."""
        self._has_begun = self._is_paused = self._is_closed = False
        self.ended_s: float | None = None
        """Its own time when it stopped."""
        self._game, self._here, self._number, self._send = game, here, number, send
        self._sharing = sharing = game.sharing()
        self._event_names = {*game.touches, *game.scene().reactions}
        self._decode_play = msgspec.msgpack.Decoder(sharing.play_type).decode
        self._decode_player = msgspec.msgpack.Decoder(sharing.player_type).decode
        self._playout = Playout()
        self.mirror = Mirror(sharing.extent_m)
        self._ball = sharing.ball and Prediction(sharing.ball, sharing.lead_s, self.mirror)
        self._own = Changes(sharing.own[here], spins=False)
        self._pieces = Changes(sharing.pieces, spins=True)
        self._tally = Tally(game.scores)
        self._told: list[Happening] = []
        self._forwarded: list[tuple[Player, str]] = []
        self._sent_readouts: dict[str, str] = {}
        self._resets = self._their_delay_ticks = self._heard_tick = self._sent_tick = 0
        self._changed_tick = self._hurried_until = 0
        self._holds = self._has_news = False
        for body in sharing.own[1 - here]:
            body.layers = 0
        game.here = here
        if here != HOST:
            game.events.clear()
            self._set_deciding(False)
        self._speak()

    @property
    def host_seconds(self) -> float | None:
        """On a guest, how long the match lasted by the host's clock."""
        return None if self._here == HOST else self.ended_s

    @property
    def holds_us(self) -> str:
        """Why the match here must stand still, if it must."""
        if self.fault:
            return "The other player's messages are not valid."
        if not self._has_begun or (self._is_closed and self.ended_s is None):
            return WAITING
        return "The other player has paused." if self._is_paused and not self._is_closed else ""

    def hear(self, packet: Packet) -> None:
        if self.fault or self.ended_s is not None:
            return
        try:
            self._playout.put(packet, self.ticks + 1)
        except PeerError as error:
            self.fault = str(error)
        self._has_begun, self._is_paused = True, packet.paused
        if packet.ended_s is not None:
            self.take_last_word(packet.ended_s)

    def take_last_word(self, ended_s: float) -> None:
        """Nothing more will come, so act on all that is waiting."""
        while self._playout.waiting and not self.fault:
            self._take_next()
        self.ended_s = None if self.fault else ended_s

    def listen(self) -> None:
        """Begin a tick, and act on the packets that are due."""
        self.ticks += 1
        while self._playout.has_due(self.ticks) and not self.fault:
            self._take_next()
        game = self._game
        is_live = self.ticks - self._heard_tick < OVERDUE_S * SYNC_HZ
        if is_live != game.link_is_live:
            game.link_is_live = is_live
            self._pace_their_bodies()
        if self._ball and not game.decides:
            self._ball.tick(link_is_live=is_live)

    def answer(self) -> None:
        """End a tick."""
        game = self._game
        if game.reset_asked and self._here == HOST:
            self._reset()
        # A ball that has just come may seem, by a rounding, not yet to have crossed the line.
        if game.decides and self.ticks != self._changed_tick and game.keeper() != self._here:
            self._speak(hands_over=True)
            self._set_deciding(False)
            if self._ball:
                round_trip_s = (self._playout.delay_ticks + self._their_delay_ticks) / SYNC_HZ
                self._ball.begin(round_trip_s, self._sharing.own[1 - self._here][:1])
        elif (
            self._has_news
            or self.ticks < self._hurried_until
            or self.ticks - self._sent_tick >= SEND_EVERY_TICKS
        ):
            self._speak()

    def tell(self, event: Event) -> None:
        x, y, z = (round(part * PER_UNIT) for part in event.at)
        player = None if event.player is None else _player(event.player)
        words = "" if event.name in self._game.asides else re.sub("[^ -~]", " ", event.words)
        strength = round(event.strength * PER_UNIT)
        self._told.append(
            Happening(event.name, player, (x, y, z), strength, words[:MAX_WORDS_LENGTH])
        )
        self._has_news = True
        if event.name in self._sharing.upsets:
            self._hurried_until = self.ticks + HURRIED_TICKS

    def forward(self, player: int, action: str) -> bool:
        """Pass on an action if it is for the other machine to carry out, and say whether it is."""
        if self._game.decides or action not in self._sharing.play_actions:
            return False
        if len(self._forwarded) < MAX_ACTIONS:
            self._forwarded.append((_player(player), action))
        self._has_news = True
        return True

    def hold(self, held: bool) -> None:
        """Have the other machine wait for this one, or go on."""
        if held != self._holds and not self._is_closed:
            self._holds = held
            self._speak()

    def close(self) -> None:
        while len(self._told) > MAX_EVENTS:
            self._speak()
        if not self._is_closed:
            self._is_closed = True
            self._speak()

    def _speak(self, *, hands_over: bool = False) -> None:
        game, sharing, play = self._game, self._sharing, None
        if game.decides:
            readouts = {}
            if sharing.mirrors_readouts and game.readouts != self._sent_readouts:
                readouts = dict(game.readouts.items() - self._sent_readouts.items())
                self._sent_readouts = dict(game.readouts)
            ball = motion_of(sharing.ball, 0) if sharing.ball else None
            play = Play(_encode(game.play_state()), ball, self._pieces.take(), readouts, hands_over)
        self._send(
            Packet(
                self._number,
                self.ticks,
                self._resets,
                self._playout.delay_ticks,
                self._tally.own_points(),
                _encode(game.player_state(self._here)),
                self._own.take(),
                play,
                self._told[:MAX_EVENTS],
                self._forwarded,
                game.reset_asked and self._here != HOST,
                game.finished,
                self._holds,
                round(game.world.time_s, 6) if self._is_closed else None,
            )
        )
        del self._told[:MAX_EVENTS]
        self._forwarded, self._sent_tick, self._has_news = [], self.ticks, bool(self._told)

    def _take_next(self) -> None:
        try:
            self._take(self._playout.waiting.popleft())
        except (PeerError, msgspec.DecodeError, UnicodeDecodeError) as error:
            self.fault = str(error)

    def _take(self, packet: Packet) -> None:
        game, there = self._game, 1 - self._here
        self._heard_tick, self._their_delay_ticks = self.ticks, packet.delay_ticks
        if (packet.resets or packet.asks_reset) and type(game).reset is SharedGame.reset:
            raise PeerError("it asked for a reset, which this game does not have")
        if packet.resets == self._resets + 1 and there == HOST:
            self._reset()
        events = [self._event_of(happening) for happening in packet.events]
        if packet.resets < self._resets and there != HOST:
            self.events += events
            return  # it was sent before word of a reset arrived, which makes it void
        if packet.resets != self._resets:
            raise PeerError("it counts resets that there have not been")
        game.restore_player(there, self._decode_player(packet.player))
        self.mirror.carry(self._sharing.own[there], packet.bodies)
        self._tally.merge(packet.points)
        if packet.play is not None:
            self._take_play(packet.play, any(e.name in self._sharing.upsets for e in events))
        self.events += events
        if packet.finished and not game.finished:
            game.finish(None, game.linger_s)
        if game.finished:
            game.winner = leader(game.scores)
        game.reset_asked |= packet.asks_reset and there != HOST
        for player, action in packet.actions:
            if action not in self._sharing.play_actions:
                raise PeerError(f"it asked for an action, {action}, that this game does not share")
            if not self._is_closed and not self.forward(player, action):
                game.on_action(player, action, True)

    def _take_play(self, play: Play, is_upset: bool) -> None:
        game = self._game
        if game.decides:
            raise PeerError("it moved the ball out of its turn")
        state = self._decode_play(play.state)
        self.mirror.carry(self._sharing.pieces, play.pieces)
        if self._ball and play.ball:
            self._ball.hear(play.ball, is_upset=is_upset or play.hands_over)
        game.restore_play(state)
        if self._sharing.mirrors_readouts:
            game.readouts.update(play.readouts)
        if len(game.readouts) > MAX_READOUTS:
            raise PeerError(f"it wrote over {MAX_READOUTS} readouts")
        if play.hands_over:
            self._set_deciding(True)

    def _event_of(self, happening: Happening) -> Event:
        if happening.name not in self._event_names:
            raise PeerError(f"it told of an event, {happening.name}, that this game does not have")
        at, strength = self.mirror.point(happening.at), happening.strength / PER_UNIT
        time_s = self._game.world.time_s
        return Event(happening.name, time_s, happening.player, at, strength, happening.words)

    def _set_deciding(self, decides: bool) -> None:
        self._game.decides, self._has_news, self._changed_tick = decides, True, self.ticks
        self._sent_readouts = dict(self._game.readouts)
        self._pieces.forget()
        self._pace_their_bodies()
        if self._ball:
            self._ball.end()
        self._game.on_authority()

    def _pace_their_bodies(self) -> None:
        """They stop when word of them does, or they would drift out of the world."""
        game, sharing = self._game, self._sharing
        for body in sharing.own[1 - self._here]:
            body.pace = game.link_is_live
        for body in sharing.pieces:
            body.pace = game.link_is_live or game.decides

    def _reset(self) -> None:
        """The host resets the game for both, and takes back the right to decide."""
        game = self._game
        self._resets += 1
        self._set_deciding(self._here == HOST)
        game.begin_again()
        self._tally, self._sent_readouts = Tally(game.scores), {}
        self._own.forget()


def _player(player: int) -> Player:
    return 1 if player else 0

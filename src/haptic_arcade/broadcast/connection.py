"""What a broadcaster's link to a relay and a viewer's have in common."""

import contextlib
import ipaddress
import random
import ssl
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping
from urllib.parse import urlsplit

import msgspec
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from haptic_arcade.relay.protocol import NO_SESSION, REPLACED, VERSION, Down, Up

CONNECT_WITHIN_S = 5.0
RETRY_S = (0.1, 2.0)
"""The first wait and the longest."""
FIRST_PINGS, FIRST_PING_GAP_S = 4, 0.15
LISTEN_S = 0.05
MAX_GREETING_BYTES = 16 << 20
ENDINGS = {
    401: "The relay refused the session's token. Start afresh with `broadcast --session new`.",
    404: "The relay has no such session. Check the link.",
    NO_SESSION: "The relay has no such session. It may have been deleted.",
    REPLACED: "Another broadcast has taken over this session.",
}
_DOWN = msgspec.json.Decoder(Down)


def is_nearby(url: str) -> bool:
    """On this machine or its own network, so that no proxy is wanted and no stranger listens."""
    host = urlsplit(url).hostname or ""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_private
    return "." not in host or host.endswith(".local")


def cause_of(error: object) -> str:
    """Why a relay could not be reached."""
    if isinstance(error, ssl.SSLCertVerificationError):
        why = error.verify_message.rstrip(".")
        return f"its certificate is not trusted: {why}. SSL_CERT_FILE can name one to trust"
    return getattr(error, "strerror", None) or str(error) or "it is silent"


class RelayClock:
    """The quickest of the last round trips has the least room for error."""

    def __init__(self) -> None:
        self.round_trip_ms = 0.0
        self._offset_ms = 0.0
        self._samples: deque[tuple[float, float]] = deque(maxlen=8)

    @staticmethod
    def own_ms() -> float:
        return 1000 * time.perf_counter()

    def now_ms(self) -> float:
        return self.own_ms() + self._offset_ms

    def note(self, asked_ms: float, relay_ms: int) -> None:
        own_ms = self.own_ms()
        self._samples.append((own_ms - asked_ms, relay_ms + 0.5 - (asked_ms + own_ms) / 2))
        self.round_trip_ms, self._offset_ms = min(self._samples)

    def forget(self) -> None:
        self._samples.clear()


class Connection(ABC):
    """A thread that keeps a WebSocket to a relay open, and follows the relay's clock."""

    ping_every_s: float
    silence_s: float
    """After this long with no message, the link is dead."""
    endings: Mapping[int, str] = ENDINGS
    """The HTTP statuses and close codes after which it gives up, and why."""

    def __init__(self, session_url: str, headers: dict[str, str]) -> None:
        self.clock = RelayClock()
        self.is_up = False
        self.trouble = ""
        """Why it is down, once it has been tried."""
        self.ending = ""
        """Why it has given up for good."""
        self.session_url, self.headers = session_url, headers
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, name="relay link", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * LISTEN_S + 0.2)

    @abstractmethod
    def _path(self) -> str: ...

    @abstractmethod
    def _take(self, socket: ClientConnection, message: Down) -> None: ...

    def _tend(self, socket: ClientConnection) -> None:  # noqa: B027 - most have nothing to do
        """Called while no message comes."""

    def _lose(self) -> None:
        self.is_up = False

    def _keep_open(self) -> None:
        wait_s = RETRY_S[0]
        while not (self.ending or self._closing.is_set()):
            began_s, code = time.monotonic(), 0
            try:
                self._converse()
            except InvalidStatus as error:
                self.trouble = f"it answers with HTTP {(code := error.response.status_code)}"
            except ConnectionClosed as error:
                self.trouble, code = "it hung up", error.rcvd.code if error.rcvd else 0
            except (OSError, WebSocketException, msgspec.DecodeError) as error:
                self.trouble = cause_of(error)
            finally:
                self._lose()
            self.ending = self.ending or self.endings.get(code, "")
            wait_s = RETRY_S[0] if time.monotonic() - began_s > CONNECT_WITHIN_S else wait_s
            self._closing.wait(wait_s * random.uniform(0.5, 1))  # so that a crowd comes in turn
            wait_s = min(2 * wait_s, RETRY_S[1])

    def _converse(self) -> None:
        with connect(
            f"ws{self.session_url.removeprefix('http')}/{self._path()}",
            additional_headers=self.headers,
            proxy=None if is_nearby(self.session_url) else True,
            compression=None,
            open_timeout=CONNECT_WITHIN_S,
            close_timeout=0.2,
            ping_interval=None,
            max_size=MAX_GREETING_BYTES,
        ) as socket:
            greeting = _DOWN.decode(socket.recv(CONNECT_WITHIN_S))
            if greeting.version != VERSION:
                self.ending = f"The relay speaks version {greeting.version}, and we {VERSION}."
                return
            self.clock.forget()
            waiting: list[Down] | None = [greeting]  # until the clock is known
            pings, ping_s, heard_s = 0, 0.0, time.monotonic()
            while not (self.ending or self._closing.is_set()):
                if time.monotonic() >= ping_s:
                    socket.send(msgspec.json.encode(Up(ping=self.clock.own_ms())), text=True)
                    pings += 1
                    gap_s = FIRST_PING_GAP_S if pings < FIRST_PINGS else self.ping_every_s
                    ping_s = time.monotonic() + gap_s
                try:
                    message, heard_s = _DOWN.decode(socket.recv(LISTEN_S)), time.monotonic()
                except TimeoutError:
                    if time.monotonic() - heard_s > self.silence_s:
                        raise TimeoutError from None
                    self._tend(socket)
                    continue
                if message.pong is not None and message.now is not None:
                    self.clock.note(message.pong, message.now)
                    for earlier in waiting or ():
                        self._take(socket, earlier)
                    waiting, self.is_up = None, True
                if waiting is None:
                    self._take(socket, message)
                else:
                    waiting.append(message)

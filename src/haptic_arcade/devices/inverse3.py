"""A Haply Inverse3 with its VerseGrip, through Haply's Inverse Service."""

import contextlib

import msgspec
from msgspec import Struct
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.sync.client import connect

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.hardware import Hardware, Questions, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.turns import turn_of_quaternion
from haptic_arcade.errors import AbsentError, ArcadeError, FaultError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO

DEFAULT_URL = "ws://localhost:10001"
ANSWERS_WITHIN_S = 2.0
UNCALIBRATED = "The Inverse3 gives no force until it is calibrated. Put its cursor in the inkwell."


class _Vector(Struct):
    x: float
    y: float
    z: float
    w: float = 1.0


class _ArmState(Struct):
    cursor_position: _Vector


class _ArmStatus(Struct):
    calibrated: bool = True


class _Config(Struct):
    type: str = ""


class _Arm(Struct):
    device_id: str
    state: _ArmState
    status: _ArmStatus = msgspec.field(default_factory=_ArmStatus)
    config: _Config = msgspec.field(default_factory=_Config)


class _GripState(Struct):
    orientation: _Vector | None = None
    button: bool = False
    buttons: dict[str, bool] = {}


class _Grip(Struct):
    state: _GripState


class _Snapshot(Struct):
    inverse3: list[_Arm] = []
    verse_grip: list[_Grip] = []
    wireless_verse_grip: list[_Grip] = []


_decode = msgspec.json.Decoder(_Snapshot).decode


class Inverse3(Hardware):
    """The service answers each message with one state. Its axes are ours."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        url = address.place or DEFAULT_URL
        self._opened = contextlib.ExitStack()
        try:
            self._socket = self._opened.enter_context(
                connect(
                    url,
                    proxy=None,
                    compression=None,
                    open_timeout=ANSWERS_WITHIN_S,
                    close_timeout=0.2,
                )
            )
        except (InvalidURI, ValueError) as error:
            raise ArcadeError(
                f"{url!r} is not a WebSocket URL. Write it as {DEFAULT_URL}."
            ) from error
        except (OSError, WebSocketException) as error:
            raise AbsentError(
                f"Haply's Inverse Service does not answer at {url} ({error}). Start it, or get "
                "version 3.5 or later from https://develop.haply.co."
            ) from error
        self._questions = Questions()
        try:
            arm = self._first_arm(url)
        except BaseException:
            self._opened.close()
            raise
        self._id = arm.device_id
        self.abilities = Abilities(
            sensed_axes=3,
            driven_axes=3,
            rate_hz=1000,
            buttons=3,
            workspace_m=0.04 if "minverse" in arm.config.type.lower() else 0.09,
            peak_force_n=3.3,
            stiffness_n_m=1000.0,
            own_damping_n_s_m=0.3,
            mass_kg=0.06,
            sensor_step_m=20e-6,
            delay_s=0.002,
            flick_m_s=0.3,
        )
        self._questions.note_stop()
        # The preset puts the origin at the centre of the workspace.
        self._send(
            {
                "session": {"configure": {"profile": {"name": "haptic-arcade"}}},
                "inverse3": [
                    self._order(ZERO) | {"configure": {"preset": {"preset": "arm_front_centered"}}}
                ],
            }
        )

    def push(self, force_n: Vec3) -> None:
        if self._questions.ask():
            self._send({"inverse3": [self._order(force_n)]})

    def stop(self) -> None:
        self._questions.note_stop()
        with contextlib.suppress(FaultError):
            self._send({"inverse3": [self._order(ZERO)]})

    def close(self) -> None:
        self.stop()
        self._opened.close()

    def _first_arm(self, url: str) -> _Arm:
        if (snapshot := self._receive(ANSWERS_WITHIN_S)) is None or not snapshot.inverse3:
            raise AbsentError(f"The service at {url} has no Inverse3. Check its cable and power.")
        return snapshot.inverse3[0]

    def _order(self, force_n: Vec3) -> dict[str, object]:
        # Services differ on the key, and each drops the one that it does not know.
        vector = dict(zip("xyz", force_n, strict=True))
        command = {"set_cursor_force": {"vector": vector, "values": vector}}
        return {"device_id": self._id, "commands": command}

    def _take_readings(self) -> list[Reading]:
        readings = []
        while (snapshot := self._receive(0)) is not None:
            arm = next((arm for arm in snapshot.inverse3 if arm.device_id == self._id), None)
            if arm is None:
                raise self._fault("was unplugged, or has lost power. Check its cables")
            self.trouble = "" if arm.status.calibrated else UNCALIBRATED
            at = arm.state.cursor_position
            readings.append(Reading(self._questions.answer(), (at.x, at.y, at.z)))
            self.buttons = 0
            for grip in (snapshot.wireless_verse_grip + snapshot.verse_grip)[:1]:
                if turn := grip.state.orientation:
                    self.turn = turn_of_quaternion(turn.w, turn.x, turn.y, turn.z)
                held = (
                    grip.state.buttons.get(name, False) << bit for bit, name in enumerate("abc")
                )
                self.buttons = sum(held) | grip.state.button
        self._note_answered(readings)
        return readings

    def _send(self, message: object) -> None:
        try:
            self._socket.send(msgspec.json.encode(message), text=True)
        except ConnectionClosed as error:
            raise self._closed() from error

    def _receive(self, timeout_s: float) -> _Snapshot | None:
        try:
            return _decode(self._socket.recv(timeout_s, decode=False))
        except TimeoutError:
            return None
        except ConnectionClosed as error:
            raise self._closed() from error
        except msgspec.DecodeError as error:
            raise self._fault(f"sent what Inverse Service 3.5 would not: {error}") from error

    def _closed(self) -> FaultError:
        return self._fault("lost its connection to the Inverse Service. Start that again")

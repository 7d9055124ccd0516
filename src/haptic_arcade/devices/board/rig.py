"""What every rig on our board has in common."""

from abc import abstractmethod

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.board import Sample
from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.hardware import Hardware, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.physics import Vec3

SLOW_LINK_S = 0.008
HOT = "The motors are hot, so force is reduced until they cool."


class BoardRig(Hardware):
    motors: tuple[int, ...] = (0, 1)
    """The channels that are its own."""

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        self.board = rack.board(address.place)
        self._part = self.board.join()
        self._is_heard = True
        self._link_advice = self.board.line.advice

    def settle(self) -> None:
        super().settle()
        if self.delay_s > SLOW_LINK_S and not self._link_advice:
            self._link_advice = (
                f"{self.address} takes {self.delay_s * 1e3:.0f} ms to answer. Set its USB latency "
                "timer to 1 ms (Windows: Device Manager, the port's Advanced settings), "
                "and use no hub."
            )
            self.advice = self._link_advice

    def wait(self, seconds: float) -> None:
        self.board.line.wait(seconds)

    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        for motor, level in zip(self.motors, levels, strict=False):
            self.board.vibration[motor] = round(255 * level)

    def stop(self) -> None:
        board, part = self.board, self._part
        part.walls = part.springs = ()
        for motor in self.motors:
            board.push[motor] = board.limit[motor] = board.vibration[motor] = 0
        board.withdraw(part)

    def close(self) -> None:
        self.stop()
        self.board.parts.remove(self._part)

    @abstractmethod
    def _locate(self, sample: Sample) -> Vec3: ...

    def _take_readings(self) -> list[Reading]:
        self.board.poll()
        self.advice = HOT if self.board.status.is_hot else self._link_advice
        readings, samples = [], self._part.samples
        while samples:
            sample = samples.popleft()
            position_m = self._locate(sample)
            # A board that cannot hear us is as good as silent.
            self._is_heard = bool(sample.flags & protocol.HEARS_HOST)
            if self._is_heard:
                self._delays_s.append(sample.delay_s)
                readings.append(Reading(sample.time_s, position_m))
        return readings

    def _silence(self) -> str:
        if self.board.unframer.spoiled_bytes > protocol.LONGEST_FRAME_BYTES:
            return "sends only corrupt bytes. Try a shorter cable, away from the motors' wires"
        if not self._is_heard:
            return "gets only corrupt bytes. Try a shorter cable, away from the motors' wires"
        return "stopped answering, or was reset. Check its cable and power"

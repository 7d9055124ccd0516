"""Linux's evdev and uinput, beneath python-evdev's own Python layer.

Structures are packed by the layouts in linux/input.h and linux/uinput.h, for 64-bit machines.
Each device's descriptor is a named pipe, so select() and reading are real.
"""

import errno
import fcntl
import os
import struct
from types import SimpleNamespace

import evdev
from evdev import _input, _uinput
from evdev import ecodes as codes

EVENT = struct.Struct("qqHHi")
EFFECT = struct.Struct("<HhH2H2H2x32s")
BEGIN_UPLOAD, END_UPLOAD, BEGIN_ERASE, END_ERASE = 0xC06855C8, 0x406855C9, 0xC00C55CA, 0x400C55CB
STICK = (0, -32768, 32767, 16, 128, 0)
TRIGGER = (0, 0, 255, 0, 0, 0)
PAD_IDS = (codes.BUS_USB, 0x045E, 0x028E, 0x0114)


def _require(condition, number=errno.EINVAL):
    if not condition:
        raise OSError(number, os.strerror(number))


class Node:
    def __init__(self, path, name="", buttons=(), axes=(), feedback=()):
        os.mkfifo(path)
        self.path, self.name, self.phys, self.ids = str(path), name, "usb-1", PAD_IDS
        self.buttons, self.axes, self.feedback = list(buttons), dict(axes), list(feedback)
        self.values, self.effects, self.playing = {}, {}, {}
        self.is_present, self.is_grabbed = True, False
        self.pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)

    def emit(self, kind, code, value):
        os.write(self.pipe, EVENT.pack(0, 0, kind, code, value))

    def move(self, kind, code, value):
        self.values[kind, code] = value
        self.emit(kind, code, value)
        self.emit(codes.EV_SYN, codes.SYN_REPORT, 0)


class Kernel:
    """`pad` is the real gamepad, and `twin` whatever was made through uinput."""

    def __init__(self, folder, monkeypatch, clock):
        self._folder, self._clock, self._nodes = folder, clock, []
        self._requests, self._request_id = {}, 0
        self.twin = self._uinput = None
        self._pending = {}
        self.add("Keyboard", [codes.KEY_A])
        axes = {codes.ABS_X: STICK, codes.ABS_Z: TRIGGER}
        self.pad = self.add("Test Pad", [codes.BTN_A, codes.BTN_B], axes, [codes.FF_RUMBLE])
        self._real_ioctl, self._real_read = fcntl.ioctl, _input.device_read
        real_close = evdev.InputDevice.close

        def close_device(device):
            if self._requests and device.path == self.twin.path:
                self.twin.hung_closing = True  # it needs the lock that the waiting game holds
            real_close(device)

        monkeypatch.setattr(fcntl, "ioctl", self._ioctl)
        monkeypatch.setattr(evdev, "list_devices", self._list)
        monkeypatch.setattr(evdev.UInput, "_find_device", self._view_of_twin)
        monkeypatch.setattr(evdev.InputDevice, "close", close_device)
        for module, calls in ((_input, self._input_calls()), (_uinput, self._uinput_calls())):
            for name, call in calls.items():
                monkeypatch.setattr(module, name, call)

    def add(self, *description):
        self._nodes.append(Node(self._folder / f"event{len(self._nodes)}", *description))
        return self._nodes[-1]

    def close(self):
        for node in self._nodes:
            os.close(node.pipe)

    @property
    def motors(self):
        """Of the real pad."""
        for effect_id, started_s in self.pad.playing.items():
            length_ms, strong, weak = self.pad.effects[effect_id]
            if not length_ms or self._clock() < started_s + length_ms / 1000:
                return round(strong / 0xFFFF, 2), round(weak / 0xFFFF, 2)
        return 0, 0

    @property
    def game_is_blocked(self):
        return bool(self._requests)

    def upload(self, effect_id, strong, weak, length_ms, delay_ms=0):
        body = struct.pack("<2H", round(strong * 0xFFFF), round(weak * 0xFFFF))
        self._upload(codes.FF_RUMBLE, effect_id, length_ms, delay_ms, body)

    def upload_sine(self, effect_id, height, length_ms, attack_ms=0, fade_ms=0):
        magnitude = round(height * 0x7FFF)
        body = struct.pack("<2H2h5H", codes.FF_SINE, 50, magnitude, 0, 0, attack_ms, 0, fade_ms, 0)
        self._upload(codes.FF_PERIODIC, effect_id, length_ms, 0, body)

    def erase(self, effect_id):
        self._ask(codes.UI_FF_ERASE, BEGIN_ERASE, END_ERASE, struct.pack("<I", effect_id))

    def play(self, effect_id, repeats=1):
        self._uinput.emit(codes.EV_FF, effect_id, repeats)

    def set_gain(self, share):
        assert codes.FF_GAIN in self.twin.feedback
        self._uinput.emit(codes.EV_FF, codes.FF_GAIN, round(share * 0xFFFF))

    def _upload(self, kind, effect_id, length_ms, delay_ms, body):
        assert kind in self.twin.feedback
        assert effect_id < self.most_effects
        effect = EFFECT.pack(kind, effect_id, 0, 0, 0, length_ms, delay_ms, body)
        self._ask(codes.UI_FF_UPLOAD, BEGIN_UPLOAD, END_UPLOAD, effect + bytes(EFFECT.size))

    def _ask(self, code, begin, end, body):
        self._request_id += 1
        self._requests[self._request_id] = SimpleNamespace(begin=begin, end=end, body=body)
        self._uinput.emit(codes.EV_UINPUT, code, self._request_id)

    def _ioctl(self, fd, number, *arguments):
        if number not in (BEGIN_UPLOAD, END_UPLOAD, BEGIN_ERASE, END_ERASE):
            return self._real_ioctl(fd, number, *arguments)
        memory = memoryview(arguments[0]).cast("B")
        request_id, result = struct.unpack_from("<Ii", memory)
        request = self._requests.get(request_id)
        _require(self._node(fd) is self._uinput and request)
        _require(number in (request.begin, request.end))
        if number == request.begin:
            memory[8:] = request.body
        else:
            assert result == 0
            del self._requests[request_id]
        return 0

    def _list(self):
        return [node.path for node in self._nodes if node.is_present and node is not self._uinput]

    def _node(self, fd):
        node = next(each for each in self._nodes if os.path.sameopenfile(fd, each.pipe))
        _require(node.is_present, errno.ENODEV)
        return node

    def _view_of_twin(self, _fd):
        return evdev.InputDevice(self.twin.path)

    def _input_calls(self):
        node = self._node

        def capabilities(fd):
            each = node(fd)
            kinds = (codes.EV_KEY, codes.EV_ABS, codes.EV_FF)
            lists = (each.buttons, list(each.axes.items()), each.feedback)
            return {kind: items for kind, items in zip(kinds, lists, strict=True) if items}

        def grab(fd, is_wanted):
            _require(node(fd).is_grabbed != is_wanted, errno.EBUSY if is_wanted else errno.EINVAL)
            node(fd).is_grabbed = bool(is_wanted)

        def upload_effect(fd, data):
            each = node(fd)
            kind, effect_id, *_, length_ms, _, body = EFFECT.unpack(data)
            _require(kind in each.feedback and effect_id in (-1, *each.effects))
            effect_id = len(each.effects) if effect_id == -1 else effect_id
            _require(effect_id < 16, errno.ENOSPC)
            each.effects[effect_id] = (length_ms, *struct.unpack_from("<2H", body))
            return effect_id

        return {
            "device_read": lambda fd: node(fd) and self._real_read(fd),
            "ioctl_devinfo": lambda fd: (*node(fd).ids, node(fd).name, node(fd).phys, ""),
            "ioctl_EVIOCGVERSION": lambda fd: 0x010001,
            "ioctl_EVIOCGEFFECTS": lambda fd: 16 * bool(node(fd).feedback),
            "ioctl_capabilities": capabilities,
            "ioctl_EVIOCGRAB": grab,
            "upload_effect": upload_effect,
            "ioctl_EVIOCG_bits": lambda fd, kind: [
                code for code in node(fd).buttons if node(fd).values.get((kind, code))
            ],
            "ioctl_EVIOCGABS": lambda fd, axis: (
                node(fd).values.get((codes.EV_ABS, axis), 0),
                *node(fd).axes[axis][1:],
            ),
        }

    def _uinput_calls(self):
        def open_uinput(_path):
            self._uinput, self.twin = self.add(), self.add()
            self.twin.is_present = self.twin.hung_closing = False
            return os.dup(self._uinput.pipe)

        def enable(_fd, kind, code):
            lists = {codes.EV_KEY: self.twin.buttons, codes.EV_FF: self.twin.feedback}
            lists.get(kind, []).append(code)

        def setup(_fd, name, vendor, product, version, bus, axes, most_effects):
            _require(most_effects or not self.twin.feedback)
            self.twin.name, self.twin.ids = name, (bus, vendor, product, version)
            self.twin.axes = {axis: tuple(limits) for axis, *limits in axes}
            self.most_effects = most_effects

        def destroy(fd):
            self.twin.is_present = False
            self._requests.clear()
            os.close(fd)

        return {
            "open": open_uinput,
            "set_phys": lambda _fd, phys: setattr(self.twin, "phys", phys),
            "enable": enable,
            "setup": setup,
            "create": lambda _fd: setattr(self.twin, "is_present", True),
            "close": destroy,
            "write": self._write,
        }

    def _write(self, fd, kind, code, value):
        node = self._node(fd)
        if node is not self._uinput:
            _require(kind == codes.EV_FF and code in node.effects)
            node.playing = {code: self._clock()} if value else {}
            node.emit(kind, code, value)  # every reader hears it, the writer included
        elif (kind, code) == (codes.EV_SYN, codes.SYN_REPORT):
            self.twin.values.update(self._pending)
        else:
            assert code in {codes.EV_KEY: self.twin.buttons, codes.EV_ABS: self.twin.axes}[kind]
            self._pending[kind, code] = value

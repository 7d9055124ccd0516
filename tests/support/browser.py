"""The viewer page in a real Chromium, whose motors are replaced by a log of calls."""

import contextlib
import json
import shutil
from typing import NamedTuple

from playwright.sync_api import expect, sync_playwright

from support.programs import PATIENCE_S, eventually, require

PHONE = {
    "viewport": {"width": 390, "height": 844},
    "user_agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36",
    "has_touch": True,
    "is_mobile": True,
}
# Whatever a page asks for, nothing leaves this machine.
# A page from INSECURE_HOST is on this machine too, but is not trusted as one from loopback is.
INSECURE_HOST = "relay.test"
_FLAGS = [
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_RECORDER = """({ pad, lacks }) => {
  if (window !== top) return;
  window.calls = [];
  const log = (kind, value) => {
    const video = document.querySelector("#screen video");
    calls.push([kind, Date.now(), value, video?.currentTime ?? 0]);
    return Promise.resolve("complete");
  };
  const playEffect = (type, { strongMagnitude, weakMagnitude, duration }) =>
    log(type, [strongMagnitude, weakMagnitude, duration]);
  const pulse = (level, duration) => log("pulse", [level, duration]);
  const kinds = {
    two: { vibrationActuator: { playEffect } }, one: { hapticActuators: [{ pulse }] }, none: {},
  };
  let pads = [null];
  window.plug = (kind) => {
    pads = [null, { id: "Test pad (STANDARD GAMEPAD)", ...kinds[kind] }];
    dispatchEvent(new Event("gamepadconnected"));
  };
  if (pad) plug(pad);
  Navigator.prototype.getGamepads = () => pads;
  Navigator.prototype.vibrate = (pattern) => Boolean(log("vibrate", [pattern].flat()));
  if (isSecureContext) WakeLock.prototype.request = async () => {
    log("wake", true);
    return { release: () => log("wake", false) };
  };
  const { setTargetAtTime } = AudioParam.prototype;
  AudioParam.prototype.setTargetAtTime = function (gain, ...rest) {
    log("sound", gain);
    return setTargetAtTime.call(this, gain, ...rest);
  };
  const { animate } = Element.prototype;
  Element.prototype.animate = function (frames, duration) {
    log("light", frames.opacity);
    return animate.call(this, frames, duration);
  };
  window.TrackProcessor = window.MediaStreamTrackProcessor;
  for (const name of lacks) delete Navigator.prototype[name], delete window[name];
}"""
_HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Call(NamedTuple):
    kind: str
    time_ms: int
    value: object
    video_s: float


class Rumble(NamedTuple):
    time_ms: int
    levels: tuple[float, float]
    duration_ms: int
    video_s: float

    @property
    def end_ms(self):
        return self.time_ms + self.duration_ms


@contextlib.contextmanager
def chromium(microphone=None):
    """`microphone` is a WAV file, which plays from its start whenever a page begins to listen."""
    require("chromium")
    flags = _FLAGS.copy()
    if microphone:
        flags += ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        flags += [f"--use-file-for-fake-audio-capture={microphone}%noloop"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser
        browser.close()


class Viewer:
    """`pad` is its motors: "two", "one" or "none". `lacks` names globals, or parts of
    `navigator`.
    """

    def __init__(self, browser, url, pad=None, lacks=(), **options):
        # A broadcast's own relay makes its own certificate.
        self._context = browser.new_context(ignore_https_errors=True, **options)
        self._context.set_default_timeout(1000 * PATIENCE_S)
        self.page = page = self._context.new_page()
        self.faults, self.sockets, self.sent = [], [], []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note_refusal)
        page.on("websocket", self._note_socket)
        page.add_init_script(f"({_RECORDER})({json.dumps({'pad': pad, 'lacks': lacks})})")
        page.goto(url)

    def _note_socket(self, socket):
        self.sockets.append(socket.url)
        socket.on("framesent", lambda message: self.sent.append((socket.url, message)))

    def _note_refusal(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def close(self):
        self._context.close()
        assert not self.faults, self.faults

    def control(self, role, name):
        """Found as a screen reader would find it."""
        return self.page.get_by_role(role, name=name, exact=True)

    def press(self, name):
        self.control("button", name).press("Enter")

    def tick(self, name, role="radio"):
        self.control(role, name).press("Space")

    def type(self, name, text):
        field = self.page.get_by_label(name, exact=True)
        field.fill(str(text))
        field.press("Enter")

    def choose_file(self, name, path):
        self.page.get_by_label(name, exact=True).set_input_files(path)

    def download(self, folder):
        with self.page.expect_download() as download:
            self.control("link", "Download MP4").press("Enter")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def hears(self, words):
        """Wait for a live region to say them."""
        regions = self.page.get_by_role("status").filter(has_text=words)
        expect(regions.first).to_be_attached(timeout=1000 * PATIENCE_S)

    def hide(self, hidden=True):
        """A headless browser has no tabs to switch between."""
        self.page.evaluate(_HIDE, hidden)

    def video(self, statement):
        return self.page.locator("#screen video").evaluate(f"(video) => {statement}")

    def calls(self, kind):
        return [Call(*call) for call in self.page.evaluate("calls") if call[0] == kind]

    def values(self, kind):
        return [call.value for call in self.calls(kind)]

    def forget(self):
        self.page.evaluate("calls.length = 0")

    @property
    def rumbles(self):
        return [
            Rumble(time_ms, (round(left, 3), round(right, 3)), duration_ms, video_s)
            for _, time_ms, (left, right, duration_ms), video_s in self.calls("dual-rumble")
        ]

    @property
    def felt(self):
        """The pad's levels in order, without repeats or stillness."""
        levels = [rumble.levels for rumble in self.rumbles if any(rumble.levels)]
        return [now for before, now in zip([None, *levels], levels, strict=False) if now != before]

    def feels(self, left, right):
        """Wait for the first call with those levels."""
        return eventually(lambda: [r for r in self.rumbles if r.levels == (left, right)])[0]

    def falls_still(self):
        eventually(lambda: self.rumbles[-1].levels == (0, 0))

"""Reaches a screen reader through Prism, in a process of its own.

Prism loads each screen reader's native library. If one hangs or crashes, only that process goes.
It is sent a line for each thing to say, led by 1 to interrupt or else 0, and answers each with one.
"""

import contextlib
import importlib.util
import os
import subprocess
import sys
import threading
import time
from typing import Any, Self

from haptic_arcade.phrases import install_command

# Opening may start a speech server, and list its thousands of voices.
OPEN_WITHIN_S, ANSWER_WITHIN_S = 15.0, 4.0
LAST_WORDS_S = 15.0
_WINDOWS_READERS = (b'"nvda.exe"', b'"jfw.exe"', b'"narrator.exe"')
# These speak whether or not anybody uses a screen reader.
_VOICES = ("SAPI", "ONE_CORE", "AV_SPEECH", "SPEECH_DISPATCHER", "SPIEL")
# These need a window in the process that speaks.
_UNREACHABLE = ("UIA", "VOICE_OVER")


def reader_is_running() -> bool:
    """By its process, which is quick, needs no Prism, and finds an Orca too old for Prism."""
    if sys.platform == "win32":
        command = ["tasklist", "/fo", "csv", "/nh"]
    else:
        name = "VoiceOver" if sys.platform == "darwin" else "orca"
        command = ["pgrep", "-x", "-U", str(os.getuid()), name]
    try:
        found = subprocess.run(command, capture_output=True, check=False, timeout=ANSWER_WITHIN_S)
    except (OSError, subprocess.TimeoutExpired):
        return False
    if sys.platform == "win32":
        return any(name in found.stdout.lower() for name in _WINDOWS_READERS)
    return found.returncode == 0


def _has_prism() -> bool:
    return importlib.util.find_spec("prism") is not None


def what_a_voice_needs() -> str:
    if not _has_prism():
        return f"For a voice, run {install_command('prismatoid')}."
    return "For a voice, install Speech Dispatcher." * (sys.platform == "linux")


class ScreenReader:
    """Its calls may take seconds."""

    def __init__(self, *, or_voice: bool) -> None:
        command = [sys.executable, "-P", "-m", __name__, *["--or-voice"] * or_voice]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    @classmethod
    def open(cls, *, or_voice: bool) -> Self | None:
        """The one that is running, if any, or with `or_voice` the system's own voice."""
        if _has_prism():
            with contextlib.suppress(OSError):
                reader = cls(or_voice=or_voice)
                if reader._ask("", OPEN_WITHIN_S):
                    return reader
                reader.close()
        return None

    def speak(self, text: str, *, interrupt: bool) -> bool:
        """Say one line, and tell whether that worked."""
        # Some voices take text in angle brackets as markup, and eSpeak [[this]] as phonemes.
        plain = text.translate(str.maketrans("<>[]", "()()"))
        return self._ask(f"{interrupt:d}{plain}\n", ANSWER_WITHIN_S)

    def close(self) -> None:
        """It finishes its sentence, and goes."""
        threading.Thread(target=self._process.communicate, daemon=True).start()

    def _ask(self, line: str, within_s: float) -> bool:
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        watchdog = threading.Timer(within_s, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(line.encode())
            return bool(process.stdout.readline())
        except OSError:
            return False
        finally:
            watchdog.cancel()


def _serve(*, or_voice: bool) -> None:
    prism = importlib.import_module("prism")
    context = prism.Context()
    backend: Any = None
    for kind in map(context.id_of, range(context.backends_count)):  # screen readers come first
        if backend is None and kind.name not in _UNREACHABLE + _VOICES * (not or_voice):
            with contextlib.suppress(prism.PrismError, ValueError):
                backend = context.create(kind)
    if backend is None:
        return
    print(flush=True)
    for line in sys.stdin.buffer:
        backend.output(line[1:].decode().strip(), line.startswith(b"1"))  # in braille too
        print(flush=True)
    # A system voice stops with the process that it speaks for.
    until_s = time.monotonic() + LAST_WORDS_S
    while backend.features.supports_is_speaking and backend.speaking and time.monotonic() < until_s:
        time.sleep(0.1)


if __name__ == "__main__":
    _serve(or_voice="--or-voice" in sys.argv)

"""A screen to draw on, and the environment of a process with a pad plugged in."""

import contextlib
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

COMMAND = [sys.executable, "-m", "haptic_arcade"]
SCREEN = (1280, 720)


class XServer:
    def __init__(self, display, folder):
        self.display = display
        file = folder / "Xvfb_screen0"
        header = struct.unpack(">25I", file.read_bytes()[:100])
        offset = header[0] + 12 * header[19]  # past the XWD header and its colour table
        self._pixels = np.memmap(file, np.uint8, "r", offset, (header[5], header[4], 4))

    @property
    def pixels(self):
        """What is on the screen now, as rows of red, green and blue."""
        return self._pixels[..., 2::-1]

    def count_of(self, color, tolerance=12, part=None):
        pixels = self.pixels if part is None else part
        return int((np.abs(pixels.astype(int) - color).max(axis=2) < tolerance).sum())

    def shows_menu(self):
        """Its pink edge runs the whole height of the window."""
        red, green, _ = self.pixels[::20, 540].T
        return bool(((red > 150) & (green < 110)).all())

    def shows_match(self):
        """Of any game. The loading page is dark but for its title."""
        return (self.pixels[::16, ::16].max(axis=2) > 35).mean() > 0.04

    def shows_table(self):
        """The near half of the table is a blue that neither the loading page nor a menu has."""
        red, _, blue = np.median(self.pixels[440:520:8, 460:520:8], axis=(0, 1))
        return blue > 60 and blue > 1.5 * red


@contextlib.contextmanager
def x_server(size=SCREEN):
    with tempfile.TemporaryDirectory() as folder:
        screen = f"{size[0]}x{size[1]}x24"
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-fbdir", folder]
        command += ["-nolisten", "tcp", "-noreset"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                yield XServer(f":{int(server.stdout.readline())}", Path(folder))
            finally:
                server.terminate()


def with_pad(folder):
    support = Path(__file__).parent
    path = os.pathsep.join(map(str, (support / "pad_site", support.parent)))
    return {"PYTHONPATH": path, "VIRTUAL_PAD_FOLDER": str(folder)}

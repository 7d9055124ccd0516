"""A rig's owner at a terminal, who does what `devices setup` asks."""

import os

from support.programs import eventually, is_gone


class Owner:
    def __init__(self, launch, served, *arguments):
        self._served, self._read = served, 0
        self._ours, self._theirs = os.openpty()
        self.program = launch("devices", "setup", *arguments, terminal=self._theirs)

    def answer(self, prompt, typed="", *moves, grip=5):
        """Wait for the prompt, take the handle to each place in turn, and type."""
        program, rig = self.program, self._served.device
        eventually(lambda: prompt in program.errors[self._read :] or is_gone(program.process))
        assert prompt in program.errors[self._read :], program.errors
        self._read = program.errors.index(prompt, self._read) + len(prompt)
        rig.handle.grip(grip)
        for place_m in moves:
            self._served.do(lambda place_m=place_m: rig.handle.lead((*place_m, 0, 0)[:3], 0.25))
            until_s = rig.time_s + 0.3
            eventually(lambda until_s=until_s: rig.time_s > until_s)
        os.write(self._ours, typed.encode() + b"\n")

    def end_input(self):
        os.write(self._ours, b"\x04")

    def close(self):
        os.close(self._ours)
        os.close(self._theirs)

"""Each game's scene in three engines, and the time that a tick of one takes."""

import statistics
import time
from functools import partial
from typing import NamedTuple

from benchmarks import disc_scenes, marble_scene, paddle_scene

LAPS = 2


class Scene(NamedTuple):
    builders: dict
    path: list

    def tick_us(self, engine):
        tick, _ = self.builders[engine]()
        started = time.perf_counter()
        for _ in range(LAPS):
            for x, y in self.path:
                tick(x, y)
        return (time.perf_counter() - started) * 1e6 / (LAPS * len(self.path))

    def step_us(self, engine):
        _, run = self.builders[engine]()
        started = time.perf_counter()
        run(LAPS * len(self.path))
        return (time.perf_counter() - started) * 1e6 / (LAPS * len(self.path))


def _builders(module, *arguments):
    builders = {"ours": module.ours, "pymunk": module.with_pymunk, "mujoco": module.with_mujoco}
    return {name: partial(build, *arguments) for name, build in builders.items()}


def of_discs(discs):
    return Scene(_builders(disc_scenes, discs), discs.hand_path)


OF_GAME = {
    "air-hockey": of_discs(disc_scenes.hockey(3)),
    "ghost-maze": Scene(_builders(marble_scene), marble_scene.TILT_PATH),
    "shuffleboard": of_discs(disc_scenes.shuffleboard()),
    "battle-pong": Scene(_builders(paddle_scene), paddle_scene.HAND_PATH),
}


def pymunk_tick_us(game):
    return statistics.median(OF_GAME[game].tick_us("pymunk") for _ in range(7))

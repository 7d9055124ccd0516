"""How far one mouse flick's throws differ, from 30 to 240 frames a second."""

import itertools

from benchmarks import Target
from support.flicks import thrown

RATES_FPS = (30, 48, 60, 144, 240)
PHASES = (0.0, 0.25, 0.5, 0.75)
RELEASES = (0.2, 0.5, 0.75, 1.0)
FLICKS = ((0.18, 1.7), (0.25, 1.1), (0.3, 1.5), (0.45, 1.3))


def run(_folder, _games):
    figures, targets = {}, []
    for seconds, peak_per_s in FLICKS:
        spreads = {"speed": 0.0, "stop": 0.0}
        for release in RELEASES:
            cases = itertools.product(RATES_FPS, PHASES)
            throws = [thrown(fps, seconds, peak_per_s, release, phase) for fps, phase in cases]
            for name, values in zip(spreads, zip(*throws, strict=True), strict=True):
                spreads[name] = max(spreads[name], round(max(values) / min(values) - 1, 4))
        name = f"{seconds} s, peaking at {peak_per_s} windows a second"
        figures[name] = spreads
        targets += [Target(f"{name}, {what}", spreads[what], "at most", 0.02) for what in spreads]
    return figures, targets

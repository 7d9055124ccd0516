import itertools
import json
import subprocess
from importlib.resources import files

import numpy as np
import pytest

from haptic_arcade.sync.bands import BANDS, FULL_SCALE_LEVEL, ROW_MS, BandMeter
from support.programs import require

RATES_HZ = (8000, 11_025, 22_050, 44_100, 48_000, 192_000)
IN_NODE = """
import { readFileSync } from "node:fs";
const [module, ...rates] = process.argv.slice(1);
const { BANDS, BandMeter, ROW_MS } = await import(
  "data:text/javascript," + encodeURIComponent(readFileSync(module, "utf8"))
);
const rows = rates.map((hz) => {
  const samples = new Float32Array(new Uint8Array(readFileSync(hz)).buffer);
  const [meter, levels] = [new BandMeter(Number(hz)), []];
  for (let start = 0; start < samples.length; start += 128) {
    levels.push(...meter.push(samples.subarray(start, start + 128)));
  }
  return levels;
});
console.log(JSON.stringify([BANDS, ROW_MS, rows]));
"""


def chord(sample_hz, seconds=1.0):
    """The same sound at any rate: tones in every band, each swelling at its own pace."""
    time_s = np.arange(round(seconds * sample_hz))[:, None] / sample_hz
    hz = np.geomspace(150, 3600, 24)
    swells = np.sin(np.arange(10, 34) * time_s) ** 2 + 0.05
    return 0.03 * (swells * np.sin(2 * np.pi * hz * time_s)).sum(1).astype(np.float32)


@pytest.mark.parametrize("sample_hz", RATES_HZ)
def test_every_rate_gives_the_same_rows(sample_hz):
    rows, usual = (BandMeter(hz).push(chord(hz)).astype(int) for hz in (sample_hz, 16_000))
    assert rows.shape == (100, BANDS)
    assert np.abs(rows - usual).max() <= 1
    assert np.mean(rows == usual) > 0.95


def test_block_sizes_change_nothing():
    samples, meter = chord(22_050), BandMeter(22_050)
    cuts = list(itertools.accumulate([0, 1, 219, 0, 1, 220, 3, 5000, *[128] * 100]))
    rows = np.concatenate([meter.push(block) for block in np.split(samples, cuts)])
    assert np.array_equal(rows, BandMeter(22_050).push(samples))


def test_rows_do_not_drift_when_they_hold_a_fraction_of_a_sample():
    samples = np.zeros(61 * 11_025, np.float32)
    samples[60 * 11_025 + 50] = 1
    rows = BandMeter(11_025).push(samples)
    assert np.flatnonzero(rows.any(axis=1)).tolist() == [6000, 6001, 6002]


def test_a_level_is_the_power_in_steps_of_three_decibels():
    tone = np.sin(np.arange(8000) * 2 * np.pi / 8).astype(np.float32)
    loud, quiet = (BandMeter(8000).push(gain * tone)[50].max() for gain in (1, 1 / 32))
    assert FULL_SCALE_LEVEL - 2 <= loud < FULL_SCALE_LEVEL
    assert loud - quiet == 10


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("sample", [0, np.nan, np.inf])
def test_silence_and_broken_samples_give_zeros(sample):
    assert not BandMeter(8000).push(np.full(800, sample, np.float32)).any()


def test_the_page_measures_as_python_does(tmp_path):
    require("node")
    sounds = [np.pad(chord(hz, 0.5), (0, hz // 10)) for hz in RATES_HZ]
    for hz, samples in zip(RATES_HZ, sounds, strict=True):
        samples.tofile(tmp_path / str(hz))
    module = files("haptic_arcade.relay") / "page" / "bands.js"
    command = ["node", "--input-type=module", "-e", IN_NODE, *map(str, (module, *RATES_HZ))]
    *shape, measured = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert shape == [BANDS, ROW_MS]
    for hz, samples, levels in zip(RATES_HZ, sounds, measured, strict=True):
        differences = np.abs(levels - BandMeter(hz).push(samples).ravel())
        # Rounding may tip a level that is on the very edge of a step.
        assert differences.max() <= 1
        assert differences.sum() <= 2

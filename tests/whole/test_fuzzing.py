"""A short run of each fuzzer. `scripts/bench fuzz` is a long one, which also caps the time."""

import contextlib
import tracemalloc

import pytest

from support import fuzzing

MOST_BYTES = 100 << 20


@contextlib.contextmanager
def little_memory():
    tracemalloc.start()
    try:
        yield
    finally:
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak_bytes < MOST_BYTES


@pytest.mark.parametrize("parser", fuzzing.PARSERS, ids=lambda parser: parser.__name__)
def test_damaged_input_is_taken_or_refused_in_little_memory(parser, tmp_path, compilers):
    assert fuzzing.fuzz(parser, tmp_path, 30, little_memory)["taken"]

import itertools
from collections import Counter

import pytest

from haptic_arcade.study.design import Design
from haptic_arcade.study.schedule import FURTHEST_M, order_for, tasks_for


@pytest.mark.parametrize("crossed", [{}, {"sound": "both"}, {"sound": "both", "picture": "both"}])
def test_each_condition_takes_each_turn_and_follows_each_other_equally(crossed):
    design = Design(seed=3, **crossed)
    size = len(design.conditions)
    orders = [order_for(design, place) for place in range(1, size + 1)]
    assert all(set(turn) == set(design.conditions) for turn in zip(*orders, strict=True))
    pairs = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert list(pairs.values()) == [1] * size * (size - 1)


def test_every_block_has_equally_hard_mazes_and_none_comes_twice():
    design = Design(sound="both")
    for place in range(1, 20):
        tasks, blocks = tasks_for(design, place), {}
        for task in tasks:
            gaps_m = sorted(round(abs(step_m), 3) for step_m in task.stimulus.steps_m)
            blocks.setdefault(task.block, []).append((task.practice, gaps_m, task.stimulus.turns))
            assert max(map(abs, task.stimulus.holes_m)) <= FURTHEST_M
        assert all(sorted(block) == sorted(blocks[1]) for block in blocks.values())
        assert len({task.stimulus for task in tasks}) == len(tasks)
    assert tasks_for(design, 1) == tasks_for(design, 1) != tasks_for(design, 5)

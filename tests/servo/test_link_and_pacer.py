import socket
import time

import pytest

from haptic_arcade.servo import messages
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.pacer import Pacer


def test_a_link_never_blocks_on_a_reader_that_sleeps_and_loses_nothing():
    one, other = socket.socketpair()
    with one, other:
        sender, receiver = Link(one, messages.Command), Link(other, messages.Command)
        sent = [messages.Act(n, "x" * (n % 3000), True) for n in range(4000)]
        for message in sent:
            sender.queue(message)
            sender.flush()
        assert sender.backlog_bytes > 0
        received = []
        while len(received) < len(sent):
            sender.flush()
            received += receiver.receive()
        assert received == sent
        one.close()
        with pytest.raises(LinkClosedError):
            receiver.receive()


def test_the_pacer_is_never_early_and_accounts_for_a_stall():
    pacer = Pacer(1000)
    started = time.perf_counter()
    with pacer.running():
        periods = sum(pacer.wait() for _ in range(20))
        assert time.perf_counter() - started >= periods / 1000
        time.sleep(0.02)
        assert pacer.wait() >= 20
        time.sleep(0.3)
        assert pacer.wait() == 100
    assert pacer.timing().missed >= 318

import pytest

from support import servers
from support.programs import require
from support.relays import Relay


@pytest.fixture
def nats(tmp_path, closing):
    require("nats-server")
    return closing(servers.nats(tmp_path / "nats"))


@pytest.fixture
def pair(tmp_path, closing, nats):
    """Two relays that share their sessions."""
    url = f"nats://127.0.0.1:{nats.port}"
    return [closing(Relay(tmp_path / name, "--nats", url)) for name in "ab"]

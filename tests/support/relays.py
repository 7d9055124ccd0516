"""Real relay processes, and plain clients that share no code with ours."""

import contextlib
import json
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request

from websockets.sync.client import connect

from support import rig

_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def now_ms():
    return round(1000 * time.time())


def call(url, method="GET", secret=None, headers=(), **form):
    """The status, the body (parsed if it is JSON) and the headers."""
    headers = dict(headers) | ({"Authorization": f"Bearer {secret}"} if secret else {})
    data = urllib.parse.urlencode(form).encode() if method == "POST" else None
    try:
        response = _OPENER.open(
            urllib.request.Request(url, data, headers, method=method), timeout=30
        )
    except urllib.error.HTTPError as error:
        response = error
    with response:
        body = response.read().decode()
    is_json = response.headers.get_content_type() == "application/json"
    return response.status, json.loads(body) if is_json else body, response.headers


class Relay:
    """`kill()` it, and `start()` it again on the same port and data."""

    def __init__(self, folder, *options):
        self.folder, self._options, self.port = folder, options, 0
        folder.mkdir(parents=True, exist_ok=True)
        self.start()

    def start(self):
        options = ["--port", self.port, "--data", self.folder, *self._options]
        with (self.folder / "log").open("a") as log:
            command = [*rig.COMMAND, "relay", *map(str, options)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        with self.process.stdout as output:
            line = output.readline()
        assert line, self.log
        self.url = line.split()[-1].replace("0.0.0.0", "127.0.0.1")
        self.port = int(self.url.rpartition(":")[2])

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def key(self):
        return (self.folder / "relay.key").read_text().strip()

    def kill(self):
        self.process.kill()
        self.process.wait()

    close = kill

    def session(self):
        status, ticket, _ = call(f"{self.url}/api/sessions", "POST", self.key)
        assert status == 200, ticket
        return Session(self.url, **ticket)

    def metric(self, name):
        lines = call(f"{self.url}/metrics")[1].splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"haptic_{name} "))


class Session:
    def __init__(self, url, id, token, watch_url=""):
        self.url, self.id, self.token, self.watch_url = url, id, token, watch_url
        self.api = f"{url}/api/sessions/{id}"

    def through(self, relay):
        return Session(relay.url, self.id, self.token)

    def post(self, **form):
        return call(f"{self.api}/state", "POST", self.token, **form)[:2]

    @property
    def levels(self):
        return call(f"{self.api}/state")[1]["levels"]

    def socket(self, path, **options):
        return connect(f"ws{self.api[4:]}/{path}", proxy=None, max_size=None, **options)

    @contextlib.contextmanager
    def publishing(self):
        """Gives a function that takes cues of time_ms, channel, level and length_ms."""
        with self.socket(
            "publish", additional_headers={"Authorization": f"Bearer {self.token}"}
        ) as link:
            seq = json.loads(link.recv(30))["seq"]

            def publish(*cues):
                nonlocal seq
                link.send(json.dumps({"seq": seq + 1, "cues": cues}))
                answer = json.loads(link.recv(30))
                seq = answer.get("ack", seq)
                return answer

            yield publish

    def publish(self, *cues):
        with self.publishing() as publish:
            answer = publish(*cues)
        assert "ack" in answer, answer

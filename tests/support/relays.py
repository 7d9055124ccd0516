"""Real relay processes, and plain clients that share no code with ours."""

import contextlib
import json
import re
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request

import msgspec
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
        body = response.read()
    if not response.headers.get_content_type().startswith("video/"):
        body = body.decode()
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

    @property
    def about(self):
        return call(f"{self.api}/about")[1]

    def upload(self, **fields):
        """One message, and its answer."""
        token = {"Authorization": f"Bearer {self.token}"}
        with self.socket("upload", additional_headers=token) as link:
            link.recv(30)
            link.send(msgspec.msgpack.encode({"bands_version": 1} | fields))
            return json.loads(link.recv(30))

    def place_of(self, rows, **options):
        """Listen to rows of band energies. Give where their start is, or None if it is not sure."""
        with self.socket("listen", **options) as ear:
            assert json.loads(ear.recv(30)) == {"version": 1, "bands": rows.shape[1]}
            *most, last = (rows[start : start + 200] for start in range(0, len(rows), 200))
            for some in most:
                ear.send(some.tobytes())
                ear.recv(30)
            time.sleep(1)  # so that another search is allowed
            ear.send(last.tobytes())
            place = json.loads(ear.recv(30))
        return place["at_ms"] - place["heard_ms"] * place["rate"] if place else None


def session_at(link):
    url, _, name = re.sub(r"//[\d.]+", "//127.0.0.1", link).partition("/watch/")
    return Session(url, name, "", f"{url}/watch/{name}")


def film_of(rows):
    parts = [rows[start : start + 500].tobytes() for start in range(0, len(rows), 500)]
    reel = {"id": "0000f11a", "kind": "film", "segment_ms": 5000, "count": len(parts)}
    segments = [{"media": part, "track": b"WEBVTT\n"} for part in parts]
    return {"reel": reel | {"is_finished": True}, "segments": segments}

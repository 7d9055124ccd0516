"""NATS and nginx, on loopback."""

import contextlib
import socket
import subprocess
import time


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, port, *command):
        self.port, self._command = port, list(map(str, command))
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.02)
        raise RuntimeError(f"{self._command} did not start")

    def close(self):
        self.process.kill()
        self.process.wait()


def nats(folder):
    port = free_port()
    return Server(port, "nats-server", "-js", "-a", "127.0.0.1", "-p", port, "-sd", folder)


def nginx(folder, port, http, modules=""):
    """In one process. `http` is the inside of that block."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"{modules} daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;"
        f"events {{ worker_connections 4096; }} http {{ access_log off; {temporary} {http} }}"
    )
    return Server(port, "nginx", "-e", folder / "errors", "-c", folder / "nginx.conf")

"""Drives the real `heed` command, as a user would, on a data folder of its own."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

PASSWORD = "a long enough password"
HEED = str(Path(sys.executable).with_name("heed"))
# Generous, since a first start fetches the model and a busy machine is slow.
PATIENCE = 300


def wait_for(condition, what="the condition", timeout=PATIENCE):
    """Return the condition's first true result."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Heed:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.env = {**os.environ, "HEED_DATA_DIR": str(self.data)}
        self.env.pop("DATABASE_URL", None)
        self.processes = []

    def run(self, *args, input=None, check=True, env=None):
        result = subprocess.run(
            [HEED, *map(str, args)],
            env=self.env | (env or {}),
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def start(self, *args, env=None):
        """Start a command in the background. Returns its process and the file of its output."""
        log = self.folder / f"output-{len(self.processes)}.txt"
        with log.open("w") as output:
            process = subprocess.Popen(
                [HEED, *map(str, args)],
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.processes.append(process)
        return process, log

    def serve(self, *, ready=True, env=None):
        server = Server(*self.start("serve", "--port", "0", env=env))
        if ready:
            server.wait_until_ready()
        return server

    def create_key(self, source="forum"):
        return self.run("key", "create", source).stdout.strip()

    def create_user(self, email, *roles):
        """Their password is PASSWORD."""
        self.run("user", "create", email, "--role", *roles, input=PASSWORD)

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.data / "heed.sqlite3", timeout=30)) as database, database:
            return database.execute(query, parameters).fetchall()

    def close(self):
        for process in self.processes:
            kill(process)


def kill(process):
    """SIGKILL a process that `Heed.start` started, with its children."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        self.url = wait_for(lambda: self.printed(r"serving at (http://\S+)/"), "the server")

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    @property
    def setup_link(self):
        return wait_for(lambda: self.printed(r"(http://\S+/setup/\S+)"), "the set-up link")

    def printed(self, pattern):
        assert self.process.poll() is None, self.output
        found = re.search(pattern, self.output)
        return found and found[1]

    def wait_until_ready(self):
        def settled():
            state = self.request("/readyz")[1]
            return state if state["state"] in ("ready", "unavailable") else None

        state = wait_for(settled, "the model")
        assert state["state"] == "ready", state

    def request(self, path, body=None, *, key=None):
        """GET, or POST a body (JSON, or bytes as they are). Returns the status and the JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = opener.open(urllib.request.Request(self.url + path, body, headers))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    def submit(self, body, *, key, wait=True):
        """Post one item or a list, and return what the API says of it."""
        status, answer = self.request(f"/api/v1/items/?wait={str(wait).lower()}", body, key=key)
        assert status in (200, 201), answer
        return answer

    def item(self, external_id, *, key):
        return self.request(f"/api/v1/items/{external_id}/", key=key)[1]

    def kill(self):
        kill(self.process)

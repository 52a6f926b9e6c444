"""Peldaño as its operator runs it: a data folder, an environment, and real processes."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psycopg

CHECKOUT = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))
INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPYCACHEPREFIX", "OLLAMA_HOST")
TIMEOUT = 240  # seconds; only a failing test waits this long


class Process:
    """A command in the background. Its output goes to a file, so it never waits for a reader."""

    url = ""  # of a server

    def __init__(self, command, log, **options):
        self._log = log
        with log.open("w") as output:
            self._popen = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
            )
        self.pid = self._popen.pid

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    @property
    def troubles(self):
        """The end of its output, without the lines of ordinary requests."""
        return re.sub(r".* apps\.ops\.access \S+ \S+ [234].*\n", "", self.output)[-4000:]

    @property
    def is_running(self):
        return self._popen.poll() is None

    def says(self, pattern):
        """Wait for this in its output, and return the match."""
        deadline = time.monotonic() + TIMEOUT
        while True:
            may_yet = self.is_running and time.monotonic() < deadline
            if found := re.search(pattern, self.output):
                return found
            assert may_yet, f"It never said {pattern!r}:\n{self.output}"
            time.sleep(0.02)

    def terminate(self):
        self._popen.send_signal(signal.SIGTERM)

    def wait(self):
        return self._popen.wait(TIMEOUT)

    def stop(self):
        self.terminate()
        return self.wait()

    def kill(self):
        self._popen.kill()
        self.wait()


class Installation:
    """Blind to the developer's own keys, .env and secrets.yaml. Leaving it kills its processes."""

    def __init__(self, folder, program=CHECKOUT, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.program = program
        self.processes = []
        self.environment = {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            "HOME": str(self.folder),
            "PELDANO_DATA_DIR": str(self.data),
            **environment,
        }

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.kill()

    def start(self, *args, **environment):
        log = self.folder / f"{len(self.processes)}.log"
        self.processes.append(Process(self._command(args), log, **self._options(environment)))
        return self.processes[-1]

    def attempt(self, *args, **environment):
        """Run a command to its end, whatever its exit status."""
        options = {"capture_output": True, "text": True, "timeout": TIMEOUT, "input": ""}
        return subprocess.run(self._command(args), **options, **self._options(environment))

    def run(self, *args, **environment):
        """The output of a command that must succeed."""
        done = self.attempt(*args, **environment)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def python(self, code, **environment):
        """Run code inside the product, and return what it prints."""
        return self.run("shell", "--no-imports", "--command", code, **environment)

    def serve(self, port=0, **environment):
        return self.ready(self.start("serve", "--port", port, **environment))

    def ready(self, server):
        """Wait until a server that was started answers, and note its `url`."""
        server.url = server.says(r"(?:Listening on |ready at |link:\n)(http://[^/\s]+)\S*\n")[1]
        return server

    def worker(self, **environment):
        worker = self.start("worker", **environment)
        worker.says("worker is running")
        return worker

    def add_user(self, name, *options):
        """A new user's API token."""
        self.run("adduser", name, *options)
        return self.run("token", name).splitlines()[-1]

    def sql(self, query):
        """The rows of one statement, which is committed."""
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(self.data / "peldano.sqlite3", 30, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def _command(self, args):
        return [*self.program, *map(str, args)]

    def _options(self, environment):
        return {"cwd": self.folder, "env": {**self.environment, **environment}}

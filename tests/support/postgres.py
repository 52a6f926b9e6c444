"""A real PostgreSQL on loopback, in a temporary folder, with the default connection limit.

To run the whole suite on it: python -m tests.support.postgres pytest
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

MISSING = "No PostgreSQL server is installed (Debian's package is postgresql)."


def programs():
    """The folder that holds initdb and postgres, if there is one."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debians and debians[-1])
    return Path(initdb).resolve().parent if initdb else None


def _unprivileged():
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Postgres:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="peldano-postgres-"))
        self._password = secrets.token_hex(12)
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url = self.url_of("postgres")

    def __enter__(self):
        (self._folder / "password").write_text(self._password)
        if owner := _unprivileged():
            for path in (self._folder, self._folder / "password"):
                os.chown(path, owner["user"], owner["group"])
        options = ["--auth=password", "--pwfile=password", "--encoding=UTF8", "--no-locale"]
        if self._run("initdb", "-D", "data", "-U", "peldano", "--no-sync", *options).wait():
            raise RuntimeError(self.log)
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(crash=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    @property
    def log(self):
        return (self._folder / "log").read_text()

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    def url_of(self, database):
        return f"postgres://peldano:{self._password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, like=None):
        """The URL of a new database: empty, or a copy of the one at the URL `like`."""
        name = f"db_{secrets.token_hex(6)}"
        template = like.rpartition("/")[2] if like else "template1"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url_of(name)

    def start(self):
        if self.is_running:
            return
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self._process = self._run("postgres", "-D", "data", *address, "-c", "fsync=off")
        while self.is_running:
            try:
                psycopg.connect(self.url).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(self.log)

    def stop(self, crash=False):
        """Cut every connection, as a restart does. With `crash`, skip the checkpoint too."""
        if self.is_running:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def _run(self, program, *args):
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                [programs() / program, *args],
                cwd=self._folder,
                stdout=log,
                stderr=log,
                **_unprivileged(),
            )


def main(command):
    if not command or not programs():
        return MISSING if command else "Usage: python -m tests.support.postgres COMMAND..."
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped too
    with Postgres() as server:
        # The whole server is thrown away, so pytest need not drop its databases.
        options = os.environ.get("PYTEST_ADDOPTS", "") + " --reuse-db"
        variables = {"TEST_DATABASE_URL": server.url, "PYTEST_ADDOPTS": options}
        return subprocess.call(command, env=os.environ | variables)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

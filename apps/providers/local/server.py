"""The child process that holds the local model."""

import json
import os
import secrets
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

from apps.core.errors import AppError
from apps.providers.errors import Failure, ProviderError
from apps.providers.local.pull import cached_tiny
from apps.providers.types import Route

LOADING_LIMIT = 600  # seconds


def context_of(route: Route) -> int:
    """How many tokens the prompt and the answer may have together."""
    return 8192 if route.is_tiny else 12288


class Server:
    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        self._lock = threading.RLock()
        self._key = secrets.token_urlsafe()  # other users of this computer can reach the port
        self._file = self._address = ""

    def serving(self, route: Route) -> Route:
        """The route to the running server. It is started if it is new, dead or on another model."""
        with self._lock:
            if not self.process or self.process.poll() is not None or self._file != route.base_url:
                self.stop()
                self._address, self._file = self._start(route), route.base_url
            return replace(route, api_key=self._key, base_url=f"{self._address}/v1")

    def stop(self) -> None:
        with self._lock:
            if self.process:
                self.process.kill()
                self.process.communicate()
            self.process = None

    def _start(self, route: Route) -> str:
        options = {
            "path": str(_file_of(route)),
            "key": self._key,
            "context": context_of(route),
            "threads": _threads(),
        }
        self.process = child = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # its log can quote a prompt
            text=True,
            start_new_session=True,  # Ctrl-C is for the site, which may still be finishing a reply
        )
        assert child.stdin and child.stdout
        limit = threading.Timer(LOADING_LIMIT, child.kill)
        limit.daemon = True
        limit.start()
        child.stdin.write(json.dumps(options) + "\n")
        child.stdin.flush()
        address = child.stdout.readline().strip()
        limit.cancel()
        if not address:
            self.stop()
            raise ProviderError(Failure.NOT_LOADED, "local")
        return address


def _file_of(route: Route) -> Path:
    path = Path(route.base_url)
    if path.exists() or not route.is_tiny:
        return path
    try:
        return cached_tiny()
    except AppError:
        raise ProviderError(Failure.NOT_LOADED, "local") from None


def _threads() -> int:
    """Half the processors: llama.cpp's threads wait for each other, and crawl if one must share."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max((count or 2) // 2, 1)

"""The web server, with the embedded worker beside it."""

import asyncio
import gc
import logging
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse

from apps.accounts.joining import founding_invite
from apps.core import loop
from apps.core.errors import AppError
from apps.core.process import this_process
from apps.jobs import runner
from apps.jobs.heartbeat import every, start_heartbeat
from apps.jobs.sweep import recover_orphans
from apps.ops import request_counts
from apps.ops.handler import build_application
from apps.ops.warmup import warm_up

logger = logging.getLogger(__name__)
GRACE_SECONDS = 60


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self.on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        loop.adopt(asyncio.get_running_loop())
        await super().startup(sockets)
        self.on_ready()
        threading.Thread(target=_start_background_work, daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Replies in progress finish, also those whose tab is closed. A second Ctrl+C cuts them."""
        deadline = time.monotonic() + GRACE_SECONDS
        runner.closing.set()
        await super().shutdown(sockets)
        while loop.is_busy() and time.monotonic() < deadline and not self.force_exit:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.2 if runner.running else 0)  # time to save a chunk just paid for
        # The worker's threads cannot be interrupted. The next start takes their jobs up again.
        logging.shutdown()
        sys.stdout.flush()
        os._exit(0)


def serve(host: str, port: int, say: Callable[[str], None]) -> None:
    listener = _listen(host, port)
    host, port = listener.getsockname()[:2]
    if not settings.PUBLIC_URL:
        _set_base_url(host, port)
    this_process()
    recover_orphans()
    invite = founding_invite()
    connection.close()
    reverse("accounts:login")  # imports every view now, and not on the event loop

    def announce() -> None:
        if (address := f"http://{_in_url(host)}:{port}") != settings.BASE_URL:
            say(f"Listening on {address}")
        if invite:
            say(f"Peldaño is ready. Create your account with this one-time link:\n{invite.link}")
        else:
            say(f"Peldaño is ready at {settings.BASE_URL}")

    config = uvicorn.Config(
        build_application(),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # addresses hold guests' and invites' secret links
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    Server(config, announce).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        detail = f"Cannot listen on {host}:{port}: {error}. Choose another with --host or --port."
        raise AppError("cannot_listen", detail) from None
    # Without uvloop, nothing else would set it, and each small write could wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _set_base_url(host: str, port: int) -> None:
    """With no PELDANO_BASE_URL, the site's address is the one served."""
    if ip_address(host).is_unspecified:
        # Any of the machine's names may lead here. No link is ever built from the Host header.
        settings.ALLOWED_HOSTS = ["*"]
        host = "::1" if ":" in host else "127.0.0.1"
    host = _in_url(host)
    settings.BASE_URL = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    settings.CSRF_TRUSTED_ORIGINS = [settings.BASE_URL]
    draft = settings.ADDRESS_FILE.with_suffix(f".{os.getpid()}")
    draft.write_text(settings.BASE_URL, encoding="utf-8")
    draft.replace(settings.ADDRESS_FILE)


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _start_background_work() -> None:
    warm_up()
    start_heartbeat()
    gc.freeze()  # what is loaded by now stays, so the collector need not walk it again
    if connection.vendor == "sqlite":
        every(2, _checkpoint)
    if not settings.REDIS_URL:
        _work()
    elif settings.METRICS_TOKEN:
        every(5, request_counts.share)


def _checkpoint() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _work() -> None:
    """Celery gives up on a message that it cannot read, such as one cut by a power failure."""
    from apps.jobs.celery import app

    while not runner.closing.is_set():
        app.WorkController(pool_cls="threads", concurrency=settings.WORKER_THREADS).start()
        logger.warning("The worker stopped, and starts again.")
        time.sleep(1)

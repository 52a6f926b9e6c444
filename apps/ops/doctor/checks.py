"""The examinations of everything but the providers. None of them changes anything."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage
from django.db import Error, connection
from django.db.migrations.recorder import MigrationRecorder

from apps.core import database as access
from apps.core import disk as free_disk
from apps.core.limits import MB
from apps.core.process import has_neighbours
from apps.jobs.heartbeat import worker_seen
from apps.jobs.models import Job, Status
from apps.ops import checks, prepare
from apps.ops.backups.tables import unknown_among
from apps.ops.doctor import services
from apps.ops.doctor.finding import Finding, Level, failed, ok, warning
from apps.providers.keys import unreadable_keys

LITTLE_SPACE = 500 * MB


class Examination:
    def settings(self) -> Iterator[Finding]:
        yield from _as_findings(checks.setting_problems())
        yield ok(f"The site is at {settings.BASE_URL}, and its data in {settings.DATA_DIR}.")
        if settings.DEBUG:
            yield warning("Error pages and logs show secrets.", "Unset PELDANO_DEBUG.")
        if not settings.QUOTAS:
            yield warning("No quota or budget limits spending.", "Unset PELDANO_QUOTAS.")

    def disk(self) -> Iterator[Finding]:
        folders = (settings.DATA_DIR, Path(tempfile.gettempdir()))
        for folder in {each.stat().st_dev: each for each in reversed(folders)}.values():
            yield _disk_finding(folder)

    def email(self) -> Iterator[Finding]:
        return services.examine_email()

    def oidc(self) -> Iterator[Finding]:
        return services.examine_sign_in(self.has_tables)

    def database(self) -> Iterator[Finding]:
        yield self._database

    def queue(self) -> Iterator[Finding]:
        if not settings.REDIS_URL:
            yield _embedded_queue()
        elif cause := _redis_fault():
            yield failed(f"{cause} Jobs wait until it is back.", _MEND_REDIS)
        elif worker_seen():
            yield ok("Redis answers, and a worker is running.")
        else:
            yield failed("No worker is running, so jobs wait.", "Run: peldano worker")
        if self.has_tables and (
            n := Job.objects.filter(status=Status.PENDING, parent=None).count()
        ):
            yield ok(f"Jobs waiting: {n}.")

    def cache(self) -> Iterator[Finding]:
        if not settings.REDIS_URL:
            yield ok("In the server's memory.")
        elif cause := _redis_fault():
            yield failed(f"{cause} Each process uses its own memory meanwhile.", _MEND_REDIS)
        else:
            yield ok("In Redis, which reads and writes.")

    def keys(self) -> Iterator[Finding]:
        problems = list(_as_findings(checks.key_problems()))
        yield from problems
        if any(each.level == Level.FAILED for each in problems):
            return
        if self.has_tables and (lost := unreadable_keys()):
            yield failed(
                f"Stored API keys that this Fernet key cannot decrypt: {lost}.",
                "Put back the fernet.key (or PELDANO_FERNET_KEY) that they were stored with, the "
                "same on every machine, or have their owners enter them again.",
            )
        else:
            yield ok("The secret key and the Fernet key are in place.")

    @property
    def has_tables(self) -> bool:
        """Whether today's models can be read."""
        return self._database.level == Level.OK and not self._is_new

    @cached_property
    def _is_new(self) -> bool:
        file = prepare.sqlite_file()
        if file and not file.exists():
            return True
        access.probe()
        return not MigrationRecorder(connection).applied_migrations()

    @cached_property
    def _database(self) -> Finding:
        try:
            if self._is_new:
                return ok(f"{connection.display_name}, still empty. The first start sets it up.")
            return _schema_fault() or _damage() or ok(f"{connection.display_name}, up to date.")
        except Error as error:
            return failed(*access.cause_and_remedy(error))


_MEND_REDIS = "Start Redis, or correct REDIS_URL."


def _as_findings(messages: Iterable[CheckMessage]) -> Iterator[Finding]:
    return ((failed if m.is_serious() else warning)(m.msg, m.hint or "") for m in messages)


def _disk_finding(folder: Path) -> Finding:
    space = free_disk.space(folder)
    seen = f"The disk of {folder} has {space.free // MB:,} MB left"
    if space.available < free_disk.CHECK_EVERY:
        refused = f"It counts as full at {space.reserve // MB} MB: uploads and exports are refused."
        return failed(f"{seen}. {refused}", "Free some space.")
    if space.free < LITTLE_SPACE:
        return warning(f"{seen}.", "Free some space.")
    return ok(f"{seen}.")


def _schema_fault() -> Finding | None:
    if unknown_among(MigrationRecorder(connection).applied_migrations()):
        return failed("A newer release has upgraded it.", "Install that release here too.")
    if pending := prepare.pending_migrations():
        return warning(f"Migrations to apply: {pending}.", "Start the server, which applies them.")
    return None


def _damage() -> Finding | None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return failed("The file is damaged.", "Restore a backup into a new folder.")
    return None


def _embedded_queue() -> Finding:
    try:
        tempfile.TemporaryFile(dir=settings.RUN_DIR).close()
    except OSError as error:
        seen = f"{settings.RUN_DIR} cannot be written to: {error.strerror}."
        return failed(seen, "Check its owner and the disk's free space.")
    server = "which is running" if has_neighbours() else "once it is started"
    return ok(f"In the data folder. Jobs run inside the server, {server}.")


def _redis_fault() -> str:
    from redis import Redis, RedisError

    try:
        client = Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2)
        client.set("peldano:doctor", 1, ex=10)
    except RedisError as error:
        where = urlsplit(settings.REDIS_URL).netloc.rpartition("@")[2]
        return f"Redis at {where} cannot be used ({type(error).__name__})."
    except ValueError:
        return "REDIS_URL is not a Redis address."
    return ""

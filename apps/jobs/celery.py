"""Celery carries only a job's id: through files in the data folder, or through Redis."""

import os
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from celery import Celery
from django.conf import settings
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

# No Django fix-up: it would close the connection pool that the server's threads are using.
app = Celery("peldano", fixups=[])
app.conf.update(
    task_default_queue="peldano",
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    beat_schedule={
        "housekeeping": {
            "task": "keep_house",
            "schedule": 3600,
            "last_run_at": datetime.fromtimestamp(0, UTC),
        }
    },
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {"socket_connect_timeout": 1, "socket_timeout": 5}
else:
    _queue = settings.RUN_DIR / "queue"
    _queue.mkdir(exist_ok=True)
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport_options = {
        "data_folder_in": str(_queue),
        "data_folder_out": str(_queue),
        "control_folder": str(settings.RUN_DIR / "queue-control"),
        "polling_interval": 0.1,
    }


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from apps.jobs import runner

    try:
        runner.run_job(job_id)
    finally:
        connection.close_if_unusable_or_obsolete()


@app.task(name="keep_house")
def housekeeping() -> None:
    from apps.jobs import sweep

    try:
        sweep.housekeeping()
    finally:
        connection.close_if_unusable_or_obsolete()


def publish(job_id: int) -> None:
    """Fails at once if the broker is down, since a request is waiting."""
    if settings.REDIS_URL:
        _send(job_id)
        return
    # kombu writes a message in place, and a worker that reads half of one stops for good.
    with TemporaryDirectory(dir=settings.RUN_DIR) as drafts:
        _send(job_id, data_folder_out=drafts)
        for message in Path(drafts).iterdir():
            message.replace(_queue / message.name)


def _send(job_id: int, **options: str) -> None:
    with app.connection_for_write(transport_options={"max_retries": 0, **options}) as broker:
        run_job.apply_async([job_id], connection=broker, retry=False)

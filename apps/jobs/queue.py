"""Telling a worker about a job."""

import logging
from functools import partial

from django.db import transaction
from django.utils import timezone

from apps.jobs.models import due_jobs

logger = logging.getLogger(__name__)


def enqueue(job_id: int) -> None:
    """After commit, so that the worker finds the row."""
    transaction.on_commit(partial(send, job_id), robust=True)


def send(job_id: int) -> bool:
    """If the broker is down the job stays pending, and the sweep sends it later."""
    from apps.jobs.celery import publish

    try:
        publish(job_id)
    except Exception as error:
        logger.warning("Job %s waits for the queue (%s).", job_id, type(error).__name__)
        return False
    now = timezone.now()
    due_jobs(now).filter(pk=job_id).update(queued_at=now)
    return True

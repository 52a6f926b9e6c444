"""Downloading the local model, as a job."""

import time
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.models import User
from apps.core.errors import Conflict, Forbidden
from apps.jobs.kinds import job_kind
from apps.jobs.lifecycle import submit
from apps.jobs.models import OPEN, Job, Status
from apps.jobs.run import Run
from apps.providers.local.files import DEFAULT, TINY, size_in_words
from apps.providers.local.pull import pull

KIND = "model_download"
MODELS = {"default": DEFAULT, "tiny": TINY}
REPORT_EVERY = 0.4  # seconds


def start(user: User, which: str, then: str = "") -> Job:
    """`then` is the page to go to afterwards."""
    if not user.is_superuser:
        detail = _("Only a superuser may download a model to this computer.")
        raise Forbidden("permission_denied", detail)
    if running := Job.objects.filter(kind=KIND, status__in=OPEN).first():
        if running.owner_id == user.pk and running.payload["model"] == which:
            return running
        raise Conflict("download_running", _("Another download is running. Wait for it to end."))
    return submit(user, KIND, {"model": which}, url=then or reverse("console:models"))


def unfinished(user: User) -> Job | None:
    """The user's last download, while there is something to show about it."""
    job = Job.objects.of(user).filter(kind=KIND).order_by("-pk").first()
    if not job or job.status == Status.COMPLETED:
        return None
    return job if job.is_open or not MODELS[job.payload["model"]].path.exists() else None


@job_kind(KIND, gettext_lazy("Download the local model"))
def download(run: Run) -> dict[str, Any]:
    model = MODELS[run.payload["model"]]
    reported = 0.0

    def report(done: int, size: int) -> None:
        nonlocal reported
        if done == size:
            run.progress(done, size, _("Preparing the model"))
        elif time.monotonic() > reported + REPORT_EVERY:
            reported = time.monotonic()
            run.progress(done, size, f"{size_in_words(done)} / {size_in_words(size)}")

    pull(model, report)
    return {"model": f"local/{model.name}"}

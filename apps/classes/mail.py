from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from apps.accounts.mail.sending import can_mail, compose
from apps.core.errors import AppError
from apps.jobs.run import Run

RETRY_SECONDS = 20


def send_in_job(
    run: Run, template: str, context: Mapping[str, Any], headers: Mapping[str, str] | None = None
) -> None:
    """Mail the job's owner, once, and keep trying for a while if the server refuses."""
    if not can_mail(run.user):
        return
    try:
        run.checkpoint("sent", compose(run.user, template, context, headers).send)
    except OSError:
        detail = _("The mail server did not take the email.")
        run.back_off(RETRY_SECONDS, detail)
        raise AppError("mail_failed", detail) from None

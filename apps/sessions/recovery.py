"""Ending the turns of a process that died. The message is kept, and the turn can be retried."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.preferences import as_seen_by
from apps.generations import actions, ledger
from apps.generations.models import Generation
from apps.jobs.signals import sweeping
from apps.sessions import live
from apps.sessions.models import Turn


@receiver(sweeping)
def end_orphaned_turns(dead: list[str], **kwargs: Any) -> None:
    orphans = Turn.objects.filter(
        Q(lease_until__lt=timezone.now()) | Q(holder__in=dead), status=Turn.Status.RUNNING
    )
    for turn in orphans.select_related("session__owner"):
        if turn.pk in live.turns:
            continue
        with as_seen_by(turn.session.owner), transaction.atomic():
            error = _("The server stopped while the tutor was answering. Try again.")
            ended = orphans.filter(pk=turn.pk).update(
                status=Turn.Status.FAILED, error=error, error_code="interrupted"
            )
            if ended and turn.reservation_id:
                actions.settle(turn.reservation_id, succeeded=False)
                ledger.abandon(Generation.objects.filter(reservation=turn.reservation_id))

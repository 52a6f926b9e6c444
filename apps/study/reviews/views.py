"""The review screen. Every button posts to it, and gets back whatever is to be shown next."""

import time
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError, Conflict
from apps.grading.types import MAX_ANSWER_LENGTH
from apps.projects.models import Project
from apps.study.access import own
from apps.study.cards.collection import set_status
from apps.study.models import Card, Review
from apps.study.reviews import answer
from apps.study.reviews.asked import present
from apps.study.reviews.forms import ReviewButtonForm
from apps.study.reviews.queue import Queue
from apps.study.reviews.schedule import Memory
from apps.study.teach import teach


def review(request: UserRequest, project_id: int | None = None) -> HttpResponse:
    project = own(request, Project, project_id) if project_id else None
    shown, notice = None, ""
    if request.method == "POST":
        try:
            shown = _act(request)
        except Conflict as conflict:  # a second tap, or another tab: show how things stand
            notice = conflict.detail if conflict.code == "stale_card" else ""
        if not request.htmx:
            if notice:
                messages.warning(request, notice)
            return redirect(request.get_full_path())
    context = _stage(Queue(request.user, project, "more" in request.GET), shown) | {
        "notice": notice
    }
    return render(request, "study/stage.html" if request.htmx else "study/review.html", context)


@require_POST
def teach_review(request: UserRequest, pk: int) -> HttpResponse:
    return redirect(teach(own(request, Review, pk)))


def _act(request: UserRequest) -> Review | None:
    """Do what the button says, and return the review that is to stay on the screen."""
    form = ReviewButtonForm(request.POST)
    if not form.is_valid():
        raise AppError("invalid", _("This answer could not be read. Shorten it and try again."))
    press = form.cleaned_data
    if press["do"] == "pause":
        set_status(Card.objects.of(request.user).filter(pk=press["card"]), Card.Status.SUSPENDED)
    elif press["do"] == "appeal":
        return answer.appeal(own(request, Review, press["review"]))
    elif press["do"] == "retry":
        return answer.retry(own(request, Review, press["review"]))
    elif press["do"] == "undo":
        return answer.undo(own(request, Review, press["review"]))
    elif press["rating"]:
        answer.rate(own(request, Review, press["review"]), press["rating"])
    else:
        seconds = int(time.time()) - (press["asked_at"] or int(time.time()))
        card = own(request, Card, press["card"])
        return answer.answer_card(card, press["answer"], seconds, press["version"])
    return None


def _stage(queue: Queue, shown: Review | None) -> dict[str, Any]:
    counts = queue.counts
    context: dict[str, Any] = {"queue": queue, "counts": counts, "total": counts.done + counts.left}
    if review := shown or queue.open_review():
        waits = [
            (rating, _wait(memory, queue.now)) for rating, memory in answer.outcomes(review).items()
        ]
        return context | {"review": review, "card": review.card, "ratings": waits}
    context["last"] = queue.last_rated()
    if cards := queue.next_cards(1):
        asking = {"asked_at": str(int(time.time())), "longest": str(MAX_ANSWER_LENGTH)}
        return context | {"card": cards[0], "asked": present(cards)[0], **asking}
    further = Queue(queue.user, queue.project, more=True)
    return context | {"next_day": queue.next_day(), "has_more": bool(further.next_cards(1))}


def _wait(memory: Memory, now: datetime) -> str:
    if memory.again_at and memory.reviewed_at:
        minutes = (memory.again_at - memory.reviewed_at).seconds // 60
        return _("%(count)s min") % {"count": minutes}
    days = max(0, ((memory.due_on or now.date()) - now.date()).days)
    if days < 60:
        return ngettext("%(count)s day", "%(count)s days", days) % {"count": days}
    months = round(days / 30.4)
    return ngettext("%(count)s month", "%(count)s months", months) % {"count": months}

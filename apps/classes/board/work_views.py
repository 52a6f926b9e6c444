"""One pupil's assigned work, as their teacher reads it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.classes import access, forms
from apps.classes.board import marking
from apps.classes.board.grid import Cell
from apps.classes.board.marks import label_of
from apps.classes.models import Work
from apps.core.views import page_of
from apps.materials.citations import as_marks, without_marks
from apps.projects.attempts import from_origin
from apps.projects.models import Attempt
from apps.sessions.access import messages_for

MESSAGES_PER_PAGE = 200


def _work(request: UserRequest, assignment_id: int, user_id: int) -> Work:
    works = access.works_taught_by(request.user).select_related("assignment__school_class", "pupil")
    return get_object_or_404(works, assignment__id=assignment_id, pupil__id=user_id)


def work(request: UserRequest, assignment_id: int, user_id: int) -> HttpResponse:
    found, chosen = _work(request, assignment_id, user_id), request.GET.get("subtopic", "")
    form = forms.NoteForm(request.POST or None, initial={"note": found.note})
    if form.is_valid():
        marking.leave_note(request.user, found, form.cleaned_data["note"])
        messages.success(request, _("Saved."))
        return redirect(request.get_full_path())
    copies = found.project.subtopics.in_bulk(found.subtopics.values())
    subtopics = []
    for pk, title in found.assignment.content["subtopics"]:
        copy = copies.get(found.subtopics.get(str(pk)))
        cell = Cell(copy.level, copy.needs_work) if copy else Cell()
        subtopics.append({"id": str(pk), "title": title, "cell": cell, "label": label_of(cell)})
    sessions = access.sessions_in(found).select_related("subtopic", "project")
    context = {
        "work": found,
        "form": form,
        "subtopics": subtopics,
        "chosen": next((each for each in subtopics if each["id"] == chosen), None),
        "page": page_of(request, access.answers_in(found, chosen).order_by("-pk")),
        "sessions": sessions.order_by("-pk")[:30],
        "verdicts": marking.VERDICTS,
    }
    return render(request, "classes/work.html", context)


def transcript(
    request: UserRequest, assignment_id: int, user_id: int, session_id: int
) -> HttpResponse:
    found = _work(request, assignment_id, user_id)
    session = get_object_or_404(access.sessions_in(found), pk=session_id)
    page = page_of(request, messages_for(request.user, session).order_by("pk"), MESSAGES_PER_PAGE)
    answers = {each.answer_id: each for each in from_origin(Attempt.Origin.LESSON, session.pk)}
    context = {
        "work": found,
        "session": session,
        "page": page,
        # Without citations: they link to the pupil's materials, which a teacher cannot open.
        "lines": [
            (
                each,
                each.content if each.role == "user" else without_marks(as_marks(each.content)),
                answers.get(each.pk),
            )
            for each in page
        ],
        "verdicts": marking.VERDICTS,
    }
    return render(request, "classes/transcript.html", context)


@require_POST
def overrule(request: UserRequest, attempt_id: int) -> HttpResponse:
    works = access.works_taught_by(request.user)
    attempt = get_object_or_404(access.attempts_in(works), pk=attempt_id)
    marking.overrule(attempt, **forms.cleaned(forms.VerdictForm(request.POST)))
    back = request.POST.get("next", "")
    if back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None):
        return redirect(f"{back}#a{attempt.pk}")
    return redirect(works.get(project=attempt.subtopic.project_id))

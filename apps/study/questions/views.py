from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.errors import Conflict
from apps.core.forms import errors_on
from apps.core.quoting import storable
from apps.core.views import page_of
from apps.grading.types import MAX_ANSWER_LENGTH
from apps.projects.models import Project
from apps.study import prompt_context
from apps.study.access import own
from apps.study.models import PracticeAnswer, PracticeTest, Question
from apps.study.questions import bank, placement, practice
from apps.study.questions.forms import QuestionForm, TestForm
from apps.study.subtopics import title_of
from apps.study.teach import teach

_RECENT_TESTS = 5


def index(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    form = TestForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(practice.start_test(project, **form.cleaned_data))
    job = prompt_context.latest_job(project, bank.JOB)
    tests = project.tests.order_by("-pk").prefetch_related("answers")[:_RECENT_TESTS]
    context = {
        "project": project,
        "form": form,
        "questions": page_of(request, project.questions.select_related("subtopic").order_by("pk")),
        "tests": [(test, practice.score_of(test)) for test in tests],
        "is_testing": bool(tests) and tests[0].status in ("open", "grading"),
        "job": job,
    }
    return render(request, "study/practice.html", context)


@require_POST
def generate(request: UserRequest, project_id: int) -> HttpResponse:
    bank.request_questions(own(request, Project, project_id))
    return redirect("study:practice", project_id)


def new(request: UserRequest, project_id: int) -> HttpResponse:
    return _edit(request, Question(project=own(request, Project, project_id), owner=request.user))


def edit(request: UserRequest, pk: int) -> HttpResponse:
    project_id = request.POST.get("project", "")
    if project_id.isdecimal() and not Question.objects.filter(pk=pk).exists():
        return new(request, int(project_id[:20]))  # regenerated while its form was open
    return _edit(request, own(request, Question, pk))


def _edit(request: UserRequest, question: Question) -> HttpResponse:
    project, initial = question.project, {"subtopic": title_of(question.subtopic)}
    form = QuestionForm(request.POST or None, instance=question, initial=initial)
    if form.is_valid():
        with errors_on(form):
            bank.save_question(question, **form.cleaned_data)
            return redirect("study:practice", project.pk)
    context = {"project": project, "form": form, "subtopics": prompt_context.subtopics(project)}
    return render(request, "study/question_form.html", context)


@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    question = own(request, Question, pk)
    question.delete()
    return redirect("study:practice", question.project_id)


@require_POST
def start_placement(request: UserRequest, project_id: int) -> HttpResponse:
    return redirect(placement.start_placement(own(request, Project, project_id)))


def test(request: UserRequest, pk: int) -> HttpResponse:
    test = get_object_or_404(PracticeTest.objects.of(request.user).select_related("job"), pk=pk)
    if request.method == "POST":
        if request.htmx:
            with suppress(Conflict):  # the last keystroke's save may arrive after the hand-in
                practice.save_answers(test, _typed(request, test))
            return HttpResponse(status=204)
        practice.hand_in(test, _typed(request, test))
        return redirect(test)
    prefetch_related_objects([test], "answers__subtopic")
    context: dict[str, Any] = {"project": test.project, "test": test}
    if not test.graded_at:
        return render(request, "study/test.html", context | {"longest": str(MAX_ANSWER_LENGTH)})
    rows = test.answers.all()
    context |= {
        "score": practice.score_of(test),
        "can_retry": any(row.can_retry for row in rows),
        "has_misses": any(row.is_missed and not row.is_undecided for row in rows),
        "not_checked": placement.not_checked_yet(test.project) if test.placement else 0,
    }
    return render(request, "study/test_result.html", context)


def _typed(request: UserRequest, test: PracticeTest) -> dict[int, str]:
    ids = test.answers.values_list("pk", flat=True)
    sent = {pk: request.POST[f"a{pk}"] for pk in ids if f"a{pk}" in request.POST}
    return {
        pk: storable(text).replace("\r\n", "\n")[:MAX_ANSWER_LENGTH] for pk, text in sent.items()
    }


@require_POST
def delete_test(request: UserRequest, pk: int) -> HttpResponse:
    test = own(request, PracticeTest, pk)
    practice.delete_test(test)
    return redirect("study:practice", test.project_id)


@require_POST
def retry(request: UserRequest, pk: int) -> HttpResponse:
    test = own(request, PracticeTest, pk)
    with suppress(Conflict):  # another tab was first
        practice.retry(test)
    return redirect(test)


@require_POST
def teach_answer(request: UserRequest, pk: int) -> HttpResponse:
    return redirect(teach(get_object_or_404(PracticeAnswer, pk=pk, test__owner=request.user)))


@require_POST
def review_missed(request: UserRequest, pk: int) -> HttpResponse:
    test = own(request, PracticeTest, pk)
    count = len(practice.review_missed(test))
    added = ngettext("Added %(count)s card.", "Added %(count)s cards.", count)
    messages.success(request, added % {"count": count})
    return redirect("study:cards", test.project_id)


@require_POST
def regrade(request: UserRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(PracticeAnswer, pk=pk, test__owner=request.user)
    if (verdict := request.POST.get("verdict", "")) in practice.OWN_VERDICTS:
        practice.mark_own(row, verdict)
    else:
        practice.appeal(row)
    return redirect(f"{row.test.get_absolute_url()}#a{pk}")

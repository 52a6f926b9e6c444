from datetime import date

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format

from apps.accounts.requests import UserRequest
from apps.core.charts import Bar
from apps.core.views import page_of
from apps.projects.models import Project
from apps.projects.profile import ENOUGH_REVIEWS
from apps.study.access import own
from apps.study.progress import activity, mastery
from apps.study.progress.evidence import Evidence, subtopic_of
from apps.study.progress.forms import EvidenceForm
from apps.study.progress.methods import recall_by_method
from apps.study.questions.practice import score_of
from apps.study.reviews.project_plan import outlook

_DAYS_SHOWN = 7
_PROJECTS_A_PAGE = 6
_ATTEMPTS_A_PAGE = 10


def progress(request: UserRequest) -> HttpResponse:
    due, days = activity.due_days(request.user), activity.past_days(request.user)
    methods = recall_by_method(request.user)
    projects = page_of(request, Project.objects.of(request.user).order_by("-pk"), _PROJECTS_A_PAGE)
    context = {
        "due": [Bar(_short(each.day), each.cards) for each in due],
        "recall": [_share(_short(each.day), activity.recall_rate([each])) for each in days],
        "time": [Bar(_short(each.day), each.minutes) for each in days],
        "reviews": sum(each.reviews for each in days),
        "minutes": sum(each.minutes for each in days),
        "tests": [(test, score_of(test)) for test in activity.graded_tests(request.user)],
        "recall_rate": _share("", activity.recall_rate(days)).text,
        "methods": [
            _share(f"{row.method.label} ({row.reviews})", row.rate)
            for row in methods
            if row.rate is not None
        ],
        "gathering": [row for row in methods if row.rate is None],
        "best": next((row.method for row in methods if row.best), None),
        "enough": ENOUGH_REVIEWS,
        "page": projects,
        "projects": mastery.tallies(projects).items(),
    }
    return render(request, "study/progress.html", context)


def _short(day: date) -> str:
    return date_format(day, "j M")


def _share(label: str, rate: float | None) -> Bar:
    return Bar(label, rate or 0, "–" if rate is None else f"{rate:.0%}")


def mastery_map(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    subtopics = mastery.mastery_map(project)
    plan = outlook(project, subtopics)
    context = {
        "project": project,
        "subtopics": page_of(request, subtopics, 100),
        "slipping": mastery.slipping(project),
        "legend": mastery.legend(),
        "plan": plan,
        "soon": plan.days[:_DAYS_SHOWN],
        "later": plan.days[_DAYS_SHOWN:],
    }
    return render(request, "study/mastery.html", context)


def evidence(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    form = EvidenceForm(request.GET)
    if not form.is_valid():
        raise Http404
    found = Evidence(subtopic_of(project, **form.cleaned_data))
    context = {
        "project": project,
        "subtopic": found.subtopic,
        "evidence": found,
        "attempts": page_of(request, found.attempts, _ATTEMPTS_A_PAGE),
        "slipping": found.subtopic.pk in mastery.slipping(project),
    }
    return render(request, "study/evidence.html", context)

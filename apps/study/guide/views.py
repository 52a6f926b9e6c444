from django.http import HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.requests import UserRequest
from apps.projects.models import Project
from apps.study import prompt_context
from apps.study.access import own
from apps.study.guide import write
from apps.study.guide.document import export_guide, study_guide
from apps.study.models import Guide


def guide(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    if request.method == "POST":
        write.request_guide(project)
        return redirect("study:guide", project_id)
    job = prompt_context.latest_job(project, write.JOB)
    context = {
        "project": project,
        "guide": study_guide(project),
        "written": Guide.objects.filter(project=project).only("written_at").first(),
        "job": job,
    }
    return render(request, "study/guide.html", context)


def export(request: UserRequest, project_id: int, extension: str) -> HttpResponse:
    return export_guide(own(request, Project, project_id), extension)

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh, reswap, retarget

from apps.accounts.requests import UserRequest
from apps.core.views import page_of
from apps.jobs import lifecycle
from apps.jobs.models import Job, Status


def _job(request: UserRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.of(request.user), pk=pk, parent=None)


def index(request: UserRequest) -> HttpResponse:
    jobs = Job.objects.of(request.user).filter(parent=None).defer("payload", "result")
    return render(request, "jobs/index.html", {"jobs": page_of(request, jobs.order_by("-pk"))})


def detail(request: UserRequest, pk: int) -> HttpResponse:
    job = _job(request, pk)
    if job.status == Status.COMPLETED and job.url and not job.has_parts_to_retry:
        return redirect(job.url)
    return render(request, "jobs/detail.html", {"job": job})


def progress(request: UserRequest, pk: int) -> HttpResponse:
    """Polled by `jobs/progress.html`. When the job ends, the page that shows it moves on."""
    job = _job(request, pk)
    if job.is_open:
        return render(request, "jobs/bar.html", {"job": job})
    if "stay" in request.GET:  # something is being typed there
        ended = render(request, "jobs/progress.html", {"job": job, "stayed": True})
        return retarget(reswap(ended, "outerHTML"), "closest section")
    if job.status == Status.COMPLETED and job.url and not job.has_parts_to_retry:
        return HttpResponseClientRedirect(job.url)
    return HttpResponseClientRefresh()


@require_POST
def cancel(request: UserRequest, pk: int) -> HttpResponse:
    return _after(request, lifecycle.cancel(_job(request, pk)))


@require_POST
def retry(request: UserRequest, pk: int) -> HttpResponse:
    return _after(request, lifecycle.retry(_job(request, pk)))


def _after(request: UserRequest, job: Job) -> HttpResponse:
    return HttpResponseClientRefresh() if request.htmx else redirect(job)

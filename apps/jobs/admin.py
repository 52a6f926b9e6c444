"""Staff see that a job failed, and its cause as a code. Its other fields hold users' words."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.core.admin_base import RecordAdmin
from apps.jobs.models import Job


@admin.register(Job)
class JobAdmin(RecordAdmin):
    fields = ["created_at", "work", "user", "status", "error_code", "attempts", "ended_at"]
    list_display = fields
    list_filter = ["status"]
    list_select_related = ["owner"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        jobs = super().get_queryset(request).filter(parent=None)
        return jobs.defer("subject", "payload", "result", "note", "error")

    @admin.display(description=_("job"))
    def work(self, job: Job) -> str:
        return job.label

    @admin.display(description=_("user"))
    def user(self, job: Job) -> str:
        return job.owner.username

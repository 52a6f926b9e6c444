from django.utils.translation import gettext_lazy as _

from apps.jobs.kinds import job_kind
from apps.sessions.homework import reading

job_kind(reading.KIND, _("Reading the exercises"))(reading.read_exercises)

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.jobs import lifecycle
from apps.jobs.models import Job
from apps.jobs.serializers import JobSerializer


def accepted(job: Job, **more: object) -> Response:
    """The answer to a request that started a job; its schema is AcceptedSerializer."""
    return Response({"job_id": job.pk, **more}, 202, headers={"Location": f"/api/jobs/{job.pk}"})


class JobView(ApiView):
    queryset = Job.objects.filter(parent=None)
    serializer_class = JobSerializer


class Jobs(JobView):
    @extend_schema(operation_id="jobs_list", responses=JobSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), JobSerializer)


class JobDetail(JobView):
    def get(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(self.get_object()).data)


class Cancel(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(lifecycle.cancel(self.get_object())).data)


class Retry(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(lifecycle.retry(self.get_object())).data)

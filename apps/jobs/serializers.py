from rest_framework import serializers

from apps.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "status",
            "progress",
            "note",
            "result",
            "error",
            "error_code",
            "attempts",
            "created_at",
            "ended_at",
        )

    def get_error(self, job: Job) -> str | None:
        return job.error or None


class AcceptedSerializer(serializers.Serializer[Job]):
    job_id = serializers.IntegerField()

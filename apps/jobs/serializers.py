from rest_framework import serializers

from apps.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()
    is_partial = serializers.BooleanField(
        help_text="Completed without some parts; a retry does only those."
    )

    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "subject",
            "status",
            "is_partial",
            "missing_parts",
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

from typing import Any

from rest_framework import serializers

from apps.classes.access import sessions_in
from apps.classes.board.marking import VERDICTS
from apps.classes.models import MAX_NOTE_LENGTH, Role, Work, check_due_date
from apps.classes.people.roster_file import MAX_ROWS

Serializer = serializers.Serializer[Any]


class ClassSerializer(Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=150)


class PersonSerializer(Serializer):
    id = serializers.IntegerField(source="user.pk", read_only=True)
    username = serializers.CharField(source="user.username")
    name = serializers.CharField(source="user.name", read_only=True)


class ClassMemberSerializer(PersonSerializer):
    role = serializers.CharField()


class NewClassMemberSerializer(Serializer):
    username = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(Role.values, default=Role.PUPIL.value)


class ClassLinkSerializer(Serializer):
    link = serializers.CharField()
    uses_left = serializers.IntegerField()
    expires_at = serializers.DateTimeField()


class SignInCardSerializer(PersonSerializer):
    code = serializers.CharField()
    link = serializers.CharField()
    expires_at = serializers.DateTimeField()


class RosterFileSerializer(Serializer):
    file = serializers.FileField()


class RosterRowSerializer(Serializer):
    line = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=150)
    username = serializers.CharField(max_length=150, default="", allow_blank=True)
    status = serializers.CharField(read_only=True, help_text="new, existing or member")
    problem = serializers.CharField(read_only=True)


class RosterSerializer(Serializer):
    pupils = serializers.ListField(child=RosterRowSerializer(), max_length=MAX_ROWS)


class SignInCardsSerializer(Serializer):
    cards = SignInCardSerializer(many=True)


class DueDateSerializer(Serializer):
    due_on = serializers.DateField(allow_null=True, validators=[check_due_date])


class NewAssignmentSerializer(Serializer):
    project_id = serializers.IntegerField()
    due_on = serializers.DateField(allow_null=True, default=None, validators=[check_due_date])


class AssignmentSerializer(Serializer):
    """Of assignments that `assignments.api.as_seen_by` has annotated."""

    id = serializers.IntegerField()
    class_id = serializers.IntegerField(source="school_class_id")
    class_name = serializers.CharField(source="school_class.name")
    title = serializers.CharField()
    due_on = serializers.DateField(allow_null=True)
    project_id = serializers.IntegerField(
        allow_null=True, help_text="The caller's own: a pupil's copy, or a teacher's source."
    )
    note = serializers.CharField(allow_null=True, help_text="The teacher's, to this pupil.")


class BoardColumnSerializer(Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()


class BoardCellSerializer(Serializer):
    level = serializers.CharField()
    needs_work = serializers.BooleanField()


class HelpReasonSerializer(Serializer):
    kind = serializers.CharField(help_text="misses, needs_work or not_started")
    subtopic = serializers.CharField()
    misses = serializers.IntegerField()


class PupilSerializer(Serializer):
    id = serializers.IntegerField(source="pupil.pk")
    username = serializers.CharField(source="pupil.username")
    name = serializers.CharField(source="pupil.name")


class BoardRowSerializer(PupilSerializer):
    needs_help = serializers.BooleanField()
    reasons = HelpReasonSerializer(many=True)
    started = serializers.BooleanField()
    exercises_done = serializers.IntegerField()
    levels = BoardCellSerializer(many=True)


class BoardSerializer(Serializer):
    subtopics = BoardColumnSerializer(many=True)
    pupils = BoardRowSerializer(many=True)


class PupilQuoteSerializer(Serializer):
    attempt_id = serializers.IntegerField()
    text = serializers.CharField()


class HolderSerializer(PupilSerializer):
    quotes = PupilQuoteSerializer(many=True)
    practice_given = serializers.IntegerField()
    practice_done = serializers.IntegerField()


class MisconceptionSerializer(Serializer):
    id = serializers.IntegerField(source="misconception.pk")
    title = serializers.CharField(source="misconception.title")
    explanation = serializers.CharField(source="misconception.explanation")
    exercises = serializers.ListField(
        source="misconception.exercises", child=serializers.CharField()
    )
    pupils = HolderSerializer(many=True)


class MisconceptionsSerializer(Serializer):
    results = MisconceptionSerializer(many=True)


class PracticeGivenSerializer(Serializer):
    usernames = serializers.ListField(child=serializers.CharField())


class PupilWorkSerializer(PupilSerializer):
    note = serializers.CharField()
    session_ids = serializers.SerializerMethodField()

    def get_session_ids(self, work: Work) -> list[int]:
        return list(sessions_in(work).order_by("pk").values_list("pk", flat=True))


class TeachersNoteSerializer(Serializer):
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, allow_blank=True)


class PupilAnswerSerializer(Serializer):
    id = serializers.IntegerField()
    subtopic = serializers.CharField(source="subtopic.title")
    origin = serializers.CharField()
    origin_id = serializers.IntegerField()
    in_conversation = serializers.BooleanField()
    question = serializers.CharField()
    words = serializers.CharField()
    mistakes = serializers.ListField(child=serializers.CharField())
    outcome = serializers.CharField()
    aided = serializers.BooleanField()
    overruled = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class OverruleSerializer(Serializer):
    outcome = serializers.ChoiceField(VERDICTS)


class ConcernSerializer(Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField(source="concern.author.username")
    name = serializers.CharField(source="concern.author.name")
    concern = serializers.CharField(source="concern.kind")
    message = serializers.CharField(source="concern.message")
    created_at = serializers.DateTimeField(source="concern.created_at")
    seen = serializers.BooleanField()


class ConcernsSeenSerializer(Serializer):
    up_to = serializers.IntegerField(help_text="The id of the newest one that was read.")


class ReminderSerializer(Serializer):
    by_email = serializers.BooleanField()
    hour = serializers.IntegerField(min_value=0, max_value=23)

"""Sessions, messages and turns as the API shows them."""

from typing import Any

from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from apps.core.choices import Language, Method
from apps.materials.citations import Citation, citations_in
from apps.projects.models import Level
from apps.sessions import labels
from apps.sessions.decision import Mode, Move
from apps.sessions.models import MAX_MESSAGE_LENGTH, Message, Session, Turn
from apps.sessions.verdict import Wish


class SessionSerializer(serializers.Serializer[Session]):
    id = serializers.IntegerField()
    project_id = serializers.IntegerField()
    status = serializers.ChoiceField(["active", "ended"])
    method = serializers.ChoiceField(Method.values)
    lang = serializers.ChoiceField(Language.values)
    cycle_step = serializers.IntegerField()
    cycle_count = serializers.IntegerField(help_text="The present cycle, counted from 1.")
    max_cycles = serializers.IntegerField()
    mode = serializers.ChoiceField(Mode.values)
    subtopic = serializers.CharField(source="title")
    subtopic_id = serializers.IntegerField(allow_null=True)
    exercise_id = serializers.IntegerField(allow_null=True)
    unchecked_steps = serializers.JSONField(help_text="Those passed with no readable verdict.")
    summaries = serializers.JSONField()
    proposal = serializers.JSONField(allow_null=True, help_text="What comes next, at step 7.")
    offer_end = serializers.BooleanField()
    conversation_id = serializers.IntegerField(allow_null=True)
    imported = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)


class MessageSerializer(serializers.Serializer[Message]):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Message.Role.values)
    content = serializers.CharField()
    images = serializers.ListField(child=serializers.CharField())
    citations = serializers.SerializerMethodField()
    finish = serializers.ChoiceField(Message.Finish.values)
    cycle = serializers.IntegerField()
    step = serializers.IntegerField()
    created_at = serializers.DateTimeField()

    def get_citations(self, message: Message) -> list[Citation]:
        return citations_in(message.content) if message.role == Message.Role.ASSISTANT else []


class TurnSerializer(serializers.Serializer[Turn]):
    status = serializers.ChoiceField(Turn.Status.values)
    user_message = MessageSerializer(allow_null=True)
    assistant_message = MessageSerializer(allow_null=True)
    ai_error = serializers.SerializerMethodField()
    ai_error_code = serializers.SerializerMethodField()
    session = SessionSerializer()
    move = serializers.SerializerMethodField()
    help = serializers.SerializerMethodField()
    step_evaluation = serializers.JSONField(source="evaluation", allow_null=True)
    topic_transition = serializers.JSONField(source="transition", allow_null=True)
    timings = serializers.SerializerMethodField()

    def get_move(self, turn: Turn) -> str | None:
        return turn.move or None

    def get_help(self, turn: Turn) -> str | None:
        return labels.help_text() if turn.move == Move.CARE else None

    def get_ai_error(self, turn: Turn) -> str | None:
        return turn.error or None

    def get_ai_error_code(self, turn: Turn) -> str | None:
        return turn.error_code or None

    def get_timings(self, turn: Turn) -> dict[str, int]:
        parts = ("learning", "evaluation", "topic_transition", "total", "parallel_saved")
        return {f"{part}_ms": turn.timings.get(f"{part}_ms", 0) for part in parts}


# Building a serializer's fields costs more than using them, and every turn needs these.
_turn, _message = TurnSerializer(), MessageSerializer()


def turn_body(turn: Turn) -> dict[str, Any]:
    return _turn.to_representation(turn)


def message_body(message: Message | None) -> dict[str, Any] | None:
    return _message.to_representation(message) if message else None


class StartSerializer(serializers.Serializer[Any]):
    project_id = serializers.IntegerField()
    method = serializers.ChoiceField(Method.values, required=False, allow_null=True)
    cycle_step = serializers.IntegerField(min_value=1, max_value=7, required=False, allow_null=True)
    lang = serializers.ChoiceField(Language.values, required=False, allow_null=True)
    conversation_id = serializers.IntegerField(required=False, allow_null=True)
    subtopic_id = serializers.IntegerField(required=False, allow_null=True)
    mode = serializers.ChoiceField(Mode.values, required=False, allow_null=True)


class StartedSerializer(serializers.Serializer[Any]):
    session = SessionSerializer()
    system_prompt = serializers.CharField()


class SessionsQuery(serializers.Serializer[Any]):
    project_id = serializers.IntegerField(required=False)


class RatingSerializer(serializers.Serializer[Any]):
    understanding = serializers.IntegerField(min_value=1, max_value=5)
    stress = serializers.IntegerField(min_value=1, max_value=5)
    method_fit = serializers.IntegerField(min_value=1, max_value=5)
    notes = serializers.CharField(max_length=2000, required=False, allow_blank=True)


class SwitchSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(Method.values)


class RecommendationSerializer(serializers.Serializer[Any]):
    recommended = serializers.BooleanField()
    method = serializers.ChoiceField(Method.values, allow_null=True)
    reason = serializers.CharField()


class SendMessageSerializer(serializers.Serializer[Any]):
    content = serializers.CharField(
        trim_whitespace=False,
        allow_blank=True,
        required=False,
        # Not `max_length`, whose message would stay in the language of its first use.
        validators=[
            MaxLengthValidator(
                MAX_MESSAGE_LENGTH, _("A message can have at most 20,000 characters.")
            )
        ],
    )
    file = serializers.FileField(required=False, help_text="A photo or sketch, in multipart.")
    wish = serializers.ChoiceField(
        [*labels.BUTTONS, Wish.SWITCH], required=False, allow_null=True, help_text="A button."
    )
    subtopic_id = serializers.IntegerField(
        required=False, allow_null=True, help_text="To switch to."
    )
    exercise_id = serializers.IntegerField(
        required=False, allow_null=True, help_text="In homework."
    )
    role = serializers.ChoiceField(["user"], required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A multipart form sends every line break as CR LF.
        content = attrs.get("content", "").replace("\r\n", "\n")
        message = {"content": content, "file": attrs.get("file")}
        if not (wish := attrs.get("wish")):
            if not content.strip() and not message["file"]:
                raise serializers.ValidationError({"content": _("Write a message first.")})
            return message
        if wish != Wish.SWITCH:
            return {**message, "wish": wish}
        where = {name: attrs[name] for name in ("subtopic_id", "exercise_id") if attrs.get(name)}
        if not where:
            raise serializers.ValidationError(
                {"subtopic_id": _("Say which subtopic to switch to.")}
            )
        return {**message, "wish": wish, **where}


_sent = SendMessageSerializer()


def valid_message(data: Any) -> dict[str, Any]:
    """Raises ValidationError."""
    return _sent.run_validation({} if data is None else data)


class ShownSerializer(serializers.Serializer[Any]):
    subtopic_id = serializers.IntegerField()
    subtopic = serializers.CharField(source="subtopic.title")
    level = serializers.ChoiceField(Level.values, source="subtopic.level")
    message_id = serializers.IntegerField(source="answer_id")
    words = serializers.CharField()


class RecapMistakeSerializer(serializers.Serializer[Any]):
    what = serializers.CharField()
    question = serializers.CharField()
    correction = serializers.CharField()
    card_id = serializers.IntegerField(allow_null=True)
    due_on = serializers.DateField(allow_null=True)


class NextLessonSerializer(serializers.Serializer[Any]):
    subtopic_id = serializers.IntegerField(source="pk", allow_null=True)
    subtopic = serializers.CharField(source="title")
    step = serializers.IntegerField()


class RecapSerializer(serializers.Serializer[Any]):
    shown = ShownSerializer(many=True, help_text="The right answers that had no help.")
    mistakes = RecapMistakeSerializer(many=True)
    next = NextLessonSerializer()

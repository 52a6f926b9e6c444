"""Sessions, messages and turns as the API shows them."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from apps.core.choices import Language, Method
from apps.materials.citations import Citation, citations_in
from apps.sessions.models import MAX_MESSAGE_LENGTH, Message, Session, Turn


class SessionSerializer(serializers.Serializer[Session]):
    id = serializers.IntegerField()
    project_id = serializers.IntegerField()
    status = serializers.ChoiceField(["active", "ended"])
    method = serializers.ChoiceField(Method.values)
    lang = serializers.ChoiceField(Language.values)
    cycle_step = serializers.IntegerField()
    cycle_count = serializers.IntegerField(help_text="The present cycle, counted from 1.")
    max_cycles = serializers.IntegerField()
    subtopic = serializers.CharField()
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
    step_evaluation = serializers.JSONField(source="evaluation", allow_null=True)
    topic_transition = serializers.JSONField(source="transition", allow_null=True)
    timings = serializers.SerializerMethodField()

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
        max_length=MAX_MESSAGE_LENGTH,
        error_messages={
            "blank": _("Write a message first."),
            "max_length": _("A message can have at most 20,000 characters."),
        },
    )
    role = serializers.ChoiceField(["user"], required=False)

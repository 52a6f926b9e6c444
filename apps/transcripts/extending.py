"""Adding a chat's new messages to its version that was kept before, which keeps its analysis."""

from collections import defaultdict

from django.db.models import F, OuterRef, QuerySet, Subquery

from apps.transcripts.models import Conversation, Message
from apps.transcripts.staging import begins_with

_GROUP = 200  # chats whose messages are in memory at once
_GROWN = ("title", "message_count", "digest", "words")


def extend_kept(chosen: QuerySet[Conversation]) -> list[int]:
    """Returns the candidates whose messages went to a kept chat."""
    waiting = list(chosen.exclude(continues=None).order_by("pk").values_list("pk", "continues"))
    extended: list[int] = []
    while waiting:
        group: dict[int, int] = {}
        later = []  # two versions of one chat take turns
        for longer, kept in waiting:
            if len(group) < _GROUP and kept not in group:
                group[kept] = longer
            else:
                later.append((longer, kept))
        fitting = _still_fitting(group)
        _extend(fitting)
        extended += fitting.values()
        waiting = later
    return extended


def _still_fitting(group: dict[int, int]) -> dict[int, int]:
    """A kept chat may have grown another way since its candidate was read."""
    shared = Message.objects.filter(
        conversation__in=group.values(), position__lt=F("conversation__continues__message_count")
    )
    said = defaultdict(list)
    for chat, role, text in shared.values_list("conversation", "role", "text"):
        said[chat].append((role, text))
    kept = Conversation.objects.filter(pk__in=group).only("source_id", "message_count", "digest")
    return {chat.pk: group[chat.pk] for chat in kept if begins_with(said[group[chat.pk]], chat)}


def _extend(group: dict[int, int]) -> None:
    candidates = Conversation.with_candidates.filter(pk__in=group.values())
    own = Conversation.with_candidates.filter(pk=OuterRef("conversation"))
    Message.objects.filter(
        conversation__in=group.values(),
        position__gte=Subquery(own.values("continues__message_count")),
    ).update(conversation=Subquery(own.values("continues")))
    longer = candidates.filter(continues=OuterRef("pk"))
    grown = {name: Subquery(longer.values(name)) for name in _GROWN}
    Conversation.objects.filter(pk__in=group).update(**grown)

from collections.abc import Iterator

from apps.accounts.models import User
from apps.transcripts.models import Analysis, Conversation


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    """Each chat is in a form that the importer reads."""
    for chat in Conversation.with_candidates.of(user).defer("words"):
        about = {"title": chat.title, "source": chat.source, "date": chat.started_at}
        messages = [{"role": role, "content": text} for role, text in chat.said()]
        analysis = Analysis.objects.filter(conversation=chat).values().first()
        yield f"chats/{chat.pk}.json", {**about, "messages": messages, "analysis": analysis}

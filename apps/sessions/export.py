"""A session as a Markdown file."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.downloads import download, file_name
from apps.materials.citations import with_full_addresses
from apps.sessions.labels import step_name
from apps.sessions.models import Message, Session


def markdown_download(session: Session) -> HttpResponse:
    text = "\n\n".join(_blocks(session)) + "\n"
    return download(text, file_name(session.project.topic, "md"), "text/markdown; charset=utf-8")


def _blocks(session: Session) -> Iterator[str]:
    yield f"# {' '.join(session.project.topic.split())}"
    yield f"{timezone.localtime(session.created_at):%Y-%m-%d} · {session.get_method_display()}"
    cycle = 0
    for message in session.messages.order_by("pk"):
        if message.cycle != cycle:
            cycle = message.cycle
            yield "## " + _("Cycle %(number)s") % {"number": cycle}
        speaker = _("You") if message.role == Message.Role.USER else _("Tutor")
        yield f"**{speaker}** · {step_name(message.step)}"
        yield with_full_addresses(message.content, settings.BASE_URL)
        for address in message.images:
            yield f"[{_('Picture')}]({settings.BASE_URL}{address})"
        if message.finish != Message.Finish.COMPLETE:
            yield f"*{_('This reply is incomplete.')}*"
    if session.summaries:
        yield f"## {_('Summary')}"
        yield "\n".join(f"- {entry['summary']}" for entry in session.summaries)

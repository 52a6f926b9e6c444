from django import template

from apps.sessions import labels
from apps.sessions.models import Turn
from apps.sessions.verdict_line import Line, line_for

register = template.Library()
register.filter(labels.step_name)
register.simple_tag(labels.help_text)


@register.filter
def verdict_line(turn: Turn | None, mode: str) -> Line | None:
    return line_for(turn.evaluation, turn.move, mode) if turn else None

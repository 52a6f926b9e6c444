from typing import Any

from django import template

from apps.accounts.models import User
from apps.study.cards import cloze
from apps.study.cards.text import for_page
from apps.study.progress.mastery import label_of
from apps.study.reviews.queue import Counts, Queue

register = template.Library()
register.filter("card_text", for_page)
register.filter("revealed", cloze.revealed)
register.filter("level_label", label_of)


@register.simple_tag
def reviews_today(user: User, project: Any = None) -> Counts:
    return Queue(user, project).counts

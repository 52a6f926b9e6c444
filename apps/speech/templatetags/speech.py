from django import template

from apps.accounts.models import User
from apps.speech.recogniser import Recogniser, recogniser_for

register = template.Library()


@register.simple_tag
def recogniser_of(user: User) -> Recogniser:
    return recogniser_for(user)

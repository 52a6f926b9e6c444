from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from apps.accounts.models import User


class UserRequest(HttpRequest):
    """The type of a page's request: pages need a login unless they say otherwise."""

    user: User
    htmx: HtmxDetails

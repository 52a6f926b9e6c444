"""The model on this computer."""

from typing import cast

from django.utils.translation import gettext_lazy as _

from apps.providers.plugins.openai import ChatCompletions
from apps.providers.types import Provider


class Local(ChatCompletions):
    about = Provider("local", cast(str, _("Local model")), "local/", needs_key=False)

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class InvitationsConfig(AppConfig):
    name = "apps.invitations"
    verbose_name = _("Invitations")

    def ready(self) -> None:
        from apps.invitations.events import photos  # noqa: F401 - its receivers delete stored files

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GenerationsConfig(AppConfig):
    name = "apps.generations"
    verbose_name = _("Model calls")

    def ready(self) -> None:
        from apps.generations import recovery  # noqa: F401 - connects its receivers

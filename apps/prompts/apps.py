from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class PromptsConfig(AppConfig):
    name = "apps.prompts"
    verbose_name = _("Prompts")

    def ready(self) -> None:
        from apps.prompts.sync import sync_after_migration

        post_migrate.connect(sync_after_migration, sender=self)

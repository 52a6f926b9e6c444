from django.apps import AppConfig
from django.db.models.signals import pre_migrate


class OpsConfig(AppConfig):
    name = "apps.ops"

    def ready(self) -> None:
        from apps.ops import checks  # noqa: F401 - registers them
        from apps.ops.prepare import copy_before_migrating

        pre_migrate.connect(copy_before_migrating, sender=self)

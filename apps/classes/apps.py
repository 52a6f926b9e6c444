from django.apps import AppConfig


class ClassesConfig(AppConfig):
    name = "apps.classes"

    def ready(self) -> None:
        from apps.classes import access, receivers  # noqa: F401 - connects them
        from apps.sessions.access import READERS

        READERS.append(access.sessions_taught_by)

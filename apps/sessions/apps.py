from django.apps import AppConfig


class SessionsConfig(AppConfig):
    name = "apps.sessions"
    label = "tutoring"  # "sessions" is Django's own

    def ready(self) -> None:
        from apps.sessions import receivers, recovery  # noqa: F401 - connects them

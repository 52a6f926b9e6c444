from django.apps import AppConfig


class ClassesConfig(AppConfig):
    name = "apps.classes"

    def ready(self) -> None:
        from apps.accounts.password_links import OFFICE_CHECKS
        from apps.classes import access, receivers  # noqa: F401 - connects them
        from apps.materials.sharing import FOLLOWERS
        from apps.sessions.access import READERS, SHARING_CHECKS

        OFFICE_CHECKS.append(access.holds_office)
        FOLLOWERS.append(access.copies_of)
        READERS.append(access.sessions_taught_by)
        SHARING_CHECKS.append(access.is_assigned)

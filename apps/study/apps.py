from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "apps.study"

    def ready(self) -> None:
        from apps.sessions.signals import mistake_made
        from apps.study.cards.mistakes import review_mistake

        mistake_made.connect(review_mistake)

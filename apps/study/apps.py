from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "apps.study"

    def ready(self) -> None:
        from apps.sessions.signals import cards_asked, mistake_made
        from apps.study.mistakes import due_dates, review_mistake

        mistake_made.connect(review_mistake)
        cards_asked.connect(due_dates)

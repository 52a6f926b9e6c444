from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "apps.study"

    def ready(self) -> None:
        from apps.sessions import signals
        from apps.study.mistakes import due_dates, review_mistake

        signals.mistake_made.connect(review_mistake)
        if hasattr(signals, "cards_asked"):
            signals.cards_asked.connect(due_dates)

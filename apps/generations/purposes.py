"""What the ledger's purposes are called in a page."""

from django.utils.translation import pgettext_lazy

LABELS = {
    "reply": pgettext_lazy("purpose", "Tutor's reply"),
    "evaluator": pgettext_lazy("purpose", "Check of a step"),
    "transition": pgettext_lazy("purpose", "Choice of the next topic"),
    "syllabus": pgettext_lazy("purpose", "Syllabus"),
    "scan": pgettext_lazy("purpose", "Reading a scan"),
    "analysis": pgettext_lazy("purpose", "Analysis of a past chat"),
    "cards": pgettext_lazy("purpose", "Cards"),
    "questions": pgettext_lazy("purpose", "Practice questions"),
    "placement": pgettext_lazy("purpose", "Placement check"),
    "problems": pgettext_lazy("purpose", "New problems for mistakes"),
    "guide": pgettext_lazy("purpose", "Study guide"),
    "grade": pgettext_lazy("purpose", "Grading an answer"),
    "misconceptions": pgettext_lazy("purpose", "Grouping a class's mistakes"),
    "phrase": pgettext_lazy("purpose", "Phrase to pronounce"),
    "transcription": pgettext_lazy("purpose", "Speech to text"),
    "invitation": pgettext_lazy("purpose", "Invitation"),
    "invitation change": pgettext_lazy("purpose", "Change to an invitation"),
    "vision": pgettext_lazy("purpose", "Reading a design"),
    "connection_test": pgettext_lazy("purpose", "Test of a connection"),
}


def purpose_label(purpose: str) -> str:
    return str(LABELS.get(purpose, purpose))

"""What the ledger's purposes are called in a page."""

from django.utils.translation import gettext_lazy as _

LABELS = {
    "reply": _("Tutor's replies"),
}


def purpose_label(purpose: str) -> str:
    return str(LABELS.get(purpose) or purpose.replace("_", " ").capitalize())

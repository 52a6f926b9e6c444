import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from apps.core.errors import AppError


class Renderer(TemplatesSetting):
    form_template_name = "ui/form.html"
    field_template_name = "ui/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class ScaleField(forms.TypedChoiceField):
    """From 1 to 5, drawn by `ui/scale.html`."""

    def __init__(self, label: StrOrPromise) -> None:
        choices = [(n, str(n)) for n in range(1, 6)]
        super().__init__(label=label, choices=choices, coerce=int, widget=forms.RadioSelect)


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a use case's refusal on the form, so that what the user typed is not lost."""
    try:
        yield
    except AppError as error:
        form.add_error(None, error.detail)


def refuse_if_outdated(form: forms.BaseForm, stored: object) -> str:
    """Refuse, once, a form that would undo what was stored since its page was drawn.

    Returns the mark of `stored`, which the page sends back in a hidden field named `seen`.
    """
    mark = hashlib.sha256(repr(stored).encode()).hexdigest()
    if form.data.get("seen", mark) != mark:
        detail = _(
            "This was changed elsewhere after you opened the page, so nothing was saved. "
            "Save again to replace those changes, or open the page anew to see them."
        )
        form.add_error(None, detail)
    return mark

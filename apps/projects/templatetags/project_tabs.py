"""A project's pages in four groups, which fit across a phone."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from apps.projects.models import Project

register = template.Library()

_GROUPS: dict[StrOrPromise, dict[str, StrOrPromise]] = {
    _("Learn"): {
        "sessions:project": _("Syllabus"),
        "sessions:homework": _("Homework"),
        "sessions:start": _("Sessions"),
    },
    _("Materials"): {"materials:index": ""},
    pgettext_lazy("tab", "Practise"): {
        "study:cards": _("Cards"),
        "study:practice": pgettext_lazy("tab", "Tests and guide"),
        "speech:pronunciation": _("Pronunciation"),
    },
    _("Mastery"): {"study:mastery": ""},
}


@dataclass(frozen=True)
class Tab:
    label: StrOrPromise
    url: str
    is_current: bool


@register.inclusion_tag("projects/tabs.html", takes_context=True)
def project_tabs(context: template.RequestContext, project: Project) -> dict[str, Any]:
    def tab(name: str, label: StrOrPromise) -> Tab:
        url, path = reverse(name, args=[project.pk]), context.request.path
        is_below = name != "sessions:project" and path.startswith(f"{url}/")
        return Tab(label, url, path == url or is_below)

    groups, pages = [], []
    for label, members in _GROUPS.items():
        tabs = [
            tab(name, title)
            for name, title in members.items()
            if project.is_language or name != "speech:pronunciation"
        ]
        is_current = any(each.is_current for each in tabs)
        groups.append(Tab(label, tabs[0].url, is_current))
        if is_current and len(tabs) > 1:
            pages = tabs
    return {"groups": groups, "pages": pages}

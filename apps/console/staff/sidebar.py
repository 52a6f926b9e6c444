from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups = {
        "": [
            {"title": _("Dashboard"), "icon": "monitoring", "link": reverse("admin:index")},
            _list(_("Ledger"), "receipt_long", "generations_generation"),
            _list(_("Jobs"), "checklist", "jobs_job"),
        ],
        _("People"): [
            _list(_("Users"), "person", "accounts_user"),
            _list(_("Organizations"), "groups", "accounts_organization"),
        ],
        _("Limits"): [
            _list(_("Plans"), "stairs", "quotas_plan"),
            _list(_("Quotas"), "speed", "quotas_quota"),
        ],
        _("Models"): [
            _list(_("Prices"), "sell", "generations_price"),
            _list(_("Listed models"), "list_alt", "providers_listedmodel"),
            _list(_("Prompts"), "edit_note", "prompts_prompt"),
        ],
    }
    back = {"title": _("Back to the site"), "icon": "arrow_back", "link": "/", "active": False}
    return [
        *({"title": title, "items": items} for title, items in groups.items()),
        {"separator": True, "items": [back]},
    ]


def _list(title: str, icon: str, model: str) -> dict[str, str]:
    return {"title": title, "icon": icon, "link": reverse(f"admin:{model}_changelist")}

"""The staff's pages: the matrix as a grid, and one editor for every prompt."""

from typing import Any, cast

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from apps.accounts.models import User
from apps.core.choices import Language, Method, Step
from apps.core.errors import AppError
from apps.prompts import editing
from apps.prompts.cells import CELLS, Cell
from apps.prompts.diff import changes
from apps.prompts.library import texts
from apps.prompts.models import Prompt

EDITS_A_PAGE = 10


@admin.register(Prompt)
class PromptAdmin(ModelAdmin):
    """Releases decide which prompts exist, so there is no page to add or delete one."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        staff, one = self.admin_site.admin_view, r"^(?P<key>[^/\x00]+)"
        return [
            path("", staff(overview), name="prompts_prompt_changelist"),
            re_path(f"{one}/change/$", staff(edit), name="prompts_prompt_change"),
            re_path(f"{one}/preview/$", staff(preview), name="prompts_prompt_preview"),
        ]


def overview(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("lang", request.LANGUAGE_CODE)
    lang = Language(asked) if asked in Language.values else Language.EN
    prompts = Prompt.objects.exclude(retired=True, override="").in_bulk()
    edited = [CELLS[key].lang for key, row in prompts.items() if row.override and key in CELLS]
    context = {
        "title": _("Prompts"),
        "lang": lang,
        "languages": [(language, edited.count(language)) for language in Language],
        "steps": list(Step),
        "grid": [
            (method, [(step, prompts[Cell(method, step, lang).key]) for step in Step])
            for method in Method
        ],
        "others": [row for key, row in prompts.items() if key not in CELLS],
        "outdated": [(key, CELLS.get(key, key)) for key, row in prompts.items() if row.outdated],
    }
    return render(request, "prompts/overview.html", admin.site.each_context(request) | context)


def edit(request: HttpRequest, key: str) -> HttpResponse:
    prompt = get_object_or_404(Prompt, pk=key)
    if request.method != "POST":
        return _editor(request, prompt, prompt.text)
    text = _chosen_text(request, prompt)
    try:
        saved = editing.put_in_force(key, text, cast(User, request.user), _number(request, "seen"))
    except AppError as error:
        return _editor(request, prompt, text, error.detail)
    if saved.override:
        messages.success(request, _("Saved. The next request to a model uses this text."))
    else:
        messages.success(request, _("The shipped text is in force."))
    return redirect("admin:prompts_prompt_change", key)


@require_POST
def preview(request: HttpRequest, key: str) -> HttpResponse:
    prompt = get_object_or_404(Prompt, pk=key)
    return render(request, "prompts/preview.html", _preview(prompt, _typed(request)))


def _chosen_text(request: HttpRequest, prompt: Prompt) -> str:
    if "reset" in request.POST:
        return prompt.shipped
    if "restore" in request.POST:
        return get_object_or_404(prompt.edits, pk=_number(request, "restore")).text
    return _typed(request)


def _typed(request: HttpRequest) -> str:
    # Browsers send every line break as CR LF.
    return request.POST.get("text", "").replace("\r\n", "\n").strip()


def _number(request: HttpRequest, name: str) -> int | None:
    try:
        return int(request.POST.get(name, ""))
    except ValueError:
        return None


def _editor(request: HttpRequest, prompt: Prompt, text: str, refusal: str = "") -> HttpResponse:
    history = Paginator(prompt.edits.select_related("author"), EDITS_A_PAGE)
    context = {
        "title": str(CELLS.get(prompt.key) or _("Prompt %(key)s") % {"key": prompt.key}),
        "prompt": prompt,
        "text": text,
        "refusal": refusal,
        "seen": editing.revision(prompt),
        "placeholders": editing.placeholders(prompt.shipped),
        "upgrade": list(changes(prompt.based_on, prompt.shipped)) if prompt.outdated else [],
        "history": history.get_page(request.GET.get("page")),
        **_preview(prompt, text),
    }
    return render(request, "prompts/editor.html", admin.site.each_context(request) | context)


def _preview(prompt: Prompt, text: str) -> dict[str, Any]:
    cell = CELLS.get(prompt.key)
    following = cell.following if cell else None
    return {
        "cell": cell,
        "following": following,
        "following_text": texts(following.key)[following.key] if following else "",
        # Every second part is a placeholder.
        "parts": editing.MEANT_AS_PLACEHOLDER.split(text[: editing.MAX_LENGTH]),
        "problems": editing.problems(text, prompt.shipped),
    }

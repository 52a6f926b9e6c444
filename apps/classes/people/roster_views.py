"""The pages that give pupils a way in. A code is shown once, so none of them is stored."""

import io
from collections.abc import Sequence

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.password_links import CARD_LASTS, Card
from apps.accounts.requests import UserRequest
from apps.classes.access import classes_taught_by
from apps.classes.forms import RosterForm
from apps.classes.models import SchoolClass
from apps.classes.people import roster, sign_in
from apps.classes.people.members import pupils_of
from apps.classes.people.roster_file import Entry, read_roster
from apps.core.address import only_on_this_computer
from apps.core.errors import Conflict
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.core.quoting import storable
from apps.invitations.guests.sheets import MAX_BYTES


def _taught(request: UserRequest, class_id: int) -> SchoolClass:
    return get_object_or_404(classes_taught_by(request.user), pk=class_id)


@accepts_upload(MAX_BYTES)
def upload(request: UserRequest, class_id: int) -> HttpResponse:
    school_class = _taught(request, class_id)
    form = RosterForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            file = form.cleaned_data["file"] or io.BytesIO(form.cleaned_data["text"].encode())
            return _preview(request, school_class, roster.preview(school_class, read_roster(file)))
    return render(request, "classes/roster.html", {"school_class": school_class, "form": form})


@require_POST
@never_cache
def confirm(request: UserRequest, class_id: int) -> HttpResponse:
    school_class, entries = _taught(request, class_id), _ticked(request.POST)
    rows = roster.preview(school_class, entries)
    if any(row.problem for row in rows):
        return _preview(request, school_class, rows, refused=True)
    if cards := roster.confirm(request.user, school_class, entries):
        return _cards(request, school_class, cards)
    messages.success(request, _("Everyone on the list is in the class. No new account was needed."))
    return redirect(school_class)


@require_POST
@never_cache
def cards(request: UserRequest, class_id: int) -> HttpResponse:
    school_class = _taught(request, class_id)
    _refuse_reload(request)
    if issued := sign_in.first_cards(request.user, school_class):
        return _cards(request, school_class, issued)
    return redirect(school_class)


@require_POST
@never_cache
def password_link(request: UserRequest, class_id: int, user_id: int) -> HttpResponse:
    school_class = _taught(request, class_id)
    pupil = get_object_or_404(pupils_of(school_class), pk=user_id)
    _refuse_reload(request)
    card = sign_in.password_card(request.user, school_class, pupil)
    return _cards(request, school_class, [card], link=card.link)


@require_POST
def unlock(request: UserRequest, class_id: int, user_id: int) -> HttpResponse:
    school_class = _taught(request, class_id)
    pupil = get_object_or_404(pupils_of(school_class), pk=user_id)
    sign_in.unlock(school_class, pupil)
    messages.success(request, _("%(name)s can sign in again.") % {"name": pupil.name})
    return redirect(school_class)


def _ticked(data: QueryDict) -> list[Entry]:
    return [
        Entry(
            int(line),
            storable(data.get(f"name-{line}", "")),
            storable(data.get(f"username-{line}", "")).strip(),
        )
        for line in data.getlist("add")
        if line.isascii() and line.isdigit() and len(line) < 9
    ]


def _preview(
    request: UserRequest, school_class: SchoolClass, rows: list[roster.Row], refused: bool = False
) -> HttpResponse:
    problems = sum(bool(row.problem) for row in rows)
    context = {"school_class": school_class, "rows": rows, "problems": problems, "refused": refused}
    return render(request, "classes/roster_preview.html", context)


def _cards(
    request: UserRequest, school_class: SchoolClass, cards: Sequence[Card], link: str = ""
) -> HttpResponse:
    context = {"school_class": school_class, "cards": cards, "link": link}
    return render(
        request, "classes/cards.html", {**context, "unpublished": only_on_this_computer()}
    )


def _refuse_reload(request: UserRequest) -> None:
    """New codes cancel those just printed. The form's CSRF token is new on each page."""
    token = slugify(request.POST.get("csrfmiddlewaretoken", ""))[:64]
    if token and not cache.add(
        f"peldano:cards:{request.path}:{token}", 1, CARD_LASTS.total_seconds()
    ):
        detail = _(
            "These codes were shown once, and still work. For new ones, open the class again."
        )
        raise Conflict("already_shown", detail)

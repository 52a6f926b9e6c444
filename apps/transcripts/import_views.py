from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.forms import errors_on
from apps.core.limits import MB, accepts_upload
from apps.core.views import page_of
from apps.materials.uploads import after_upload, uploaded_file
from apps.transcripts import forms, importing
from apps.transcripts.models import ChatImport
from apps.transcripts.readers import limits


def _import(request: UserRequest, import_id: int) -> ChatImport:
    imports = ChatImport.objects.of(request.user).select_related("job")
    return get_object_or_404(imports, pk=import_id)


@accepts_upload(10 * MB)
def new(request: UserRequest) -> HttpResponse:
    paste = forms.PasteForm(request.POST or None)
    if paste.is_valid():
        with errors_on(paste):
            return redirect(importing.start_paste(request.user, paste.cleaned_data["text"]))
    return render(request, "transcripts/new.html", {"upload": forms.ExportForm(), "paste": paste})


@accepts_upload(limits.ZIP)
@require_POST
def upload(request: UserRequest) -> HttpResponse:
    batch = importing.start_import(request.user, uploaded_file(request))
    return after_upload(request, batch.get_absolute_url())


def detail(request: UserRequest, import_id: int) -> HttpResponse:
    batch, query = _import(request, import_id), request.GET.get("q", "").strip()
    context: dict[str, object] = {"batch": batch, "query": query}
    if batch.state == ChatImport.State.PICKING:
        context["chats"] = page_of(request, importing.matching(batch.candidates.all(), query))
        context["picked"] = batch.candidates.filter(picked=True).count()
    return render(request, "transcripts/import.html", context)


def preview(request: UserRequest, import_id: int, conversation_id: int) -> HttpResponse:
    candidates = _import(request, import_id).candidates.defer("words")
    chat = get_object_or_404(candidates, pk=conversation_id)
    context = {"chat": chat, "shown": chat.messages.all()[:6], "more": chat.message_count - 6}
    return render(request, "transcripts/preview.html", context)


@require_POST
def pick(request: UserRequest, import_id: int) -> HttpResponse:
    """Each tick is stored at once, so that picks outlast a search, another page and a reload."""
    batch, action = _import(request, import_id), request.POST.get("action")
    candidates = batch.candidates.all()
    candidates.filter(pk__in=_ids(request, "shown")).update(picked=False)
    candidates.filter(pk__in=_ids(request, "chat")).update(picked=True)
    if action in ("all", "none"):
        importing.matching(candidates, request.GET.get("q", "")).update(picked=action == "all")
    picked = candidates.filter(picked=True)
    if action == "keep" and picked.exists():
        importing.keep(batch, picked)
        return redirect(batch)
    if request.htmx:
        return render(request, "transcripts/picked.html", {"picked": picked.count()})
    if action == "keep":
        messages.error(request, _("Tick at least one chat to keep, or discard the import."))
    return redirect(f"{batch.get_absolute_url()}?{request.GET.urlencode()}")


@require_POST
def discard(request: UserRequest, import_id: int) -> HttpResponse:
    importing.delete_import(_import(request, import_id))
    messages.success(request, _("The import is discarded."))
    return redirect("transcripts:index")


def _ids(request: UserRequest, name: str) -> list[int]:
    return [int(pk) for pk in request.POST.getlist(name) if pk.isdecimal() and len(pk) < 19]

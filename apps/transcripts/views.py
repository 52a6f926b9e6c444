from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.deletion import delete_with_retry
from apps.core.views import page_of
from apps.projects.models import Project
from apps.providers.errors import NoProvider
from apps.transcripts import analysis, importing
from apps.transcripts.models import Analysis, ChatImport, Conversation, Message
from apps.transcripts.start_lesson import start_from


def _chat(request: UserRequest, conversation_id: int) -> Conversation:
    chats = Conversation.objects.of(request.user).select_related("job").defer("words")
    return get_object_or_404(chats, pk=conversation_id)


def index(request: UserRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    chats = importing.matching(Conversation.objects.of(request.user), query)
    chats = chats.annotate(analysed=Exists(Analysis.objects.filter(conversation=OuterRef("pk"))))
    unfinished = (ChatImport.State.READING, ChatImport.State.PICKING)
    imports = ChatImport.objects.of(request.user).filter(state__in=unfinished).order_by("-pk")
    context = {"chats": page_of(request, chats), "query": query, "imports": imports[:10]}
    return render(request, "transcripts/index.html", context)


def chat(request: UserRequest, conversation_id: int) -> HttpResponse:
    """The report if there is one, or else the messages."""
    found = _chat(request, conversation_id)
    report = Analysis.objects.filter(conversation=found).first()
    if report is None:
        return _messages(request, found, None)
    projects = Project.objects.of(request.user).order_by("-pk")[:100]
    context = {"chat": found, "analysis": report, "projects": projects}
    return render(request, "transcripts/report.html", context)


def transcript(request: UserRequest, conversation_id: int) -> HttpResponse:
    found = _chat(request, conversation_id)
    return _messages(request, found, Analysis.objects.filter(conversation=found).first())


def _messages(request: UserRequest, found: Conversation, report: Analysis | None) -> HttpResponse:
    shown = page_of(request, found.messages.all(), Message.A_PAGE)
    context = {"chat": found, "shown": shown, "analysis": report}
    return render(request, "transcripts/transcript.html", context)


def analyse(request: UserRequest, conversation_id: int) -> HttpResponse:
    """The estimate first; only its button sends anything to a model."""
    found = _chat(request, conversation_id)
    if request.method == "POST":
        analysis.start_analysis(found)
        return redirect(found)
    context: dict[str, object] = {"chat": found}
    try:
        context["estimate"] = analysis.estimate(found)
    except NoProvider as error:
        context["problem"] = error.detail
    return render(request, "transcripts/estimate.html", context)


@require_POST
def retry_chunk(request: UserRequest, conversation_id: int, number: int) -> HttpResponse:
    found = _chat(request, conversation_id)
    analysis.retry_chunk(found, number)
    return redirect(found)


@require_POST
def start(request: UserRequest, conversation_id: int) -> HttpResponse:
    found, chosen = _chat(request, conversation_id), request.POST.get("project", "")[:18]
    projects = Project.objects.of(request.user)
    project = get_object_or_404(projects, pk=chosen) if chosen.isdecimal() else None
    return redirect(start_from(found, project))


@require_POST
def delete(request: UserRequest, conversation_id: int) -> HttpResponse:
    delete_with_retry(_chat(request, conversation_id))
    messages.success(request, _("The chat is deleted."))
    return redirect("transcripts:index")

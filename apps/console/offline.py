from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.views.decorators.http import require_safe

from apps.core.choices import Language


@login_not_required
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """What the service worker stores. Rendered without the request, it knows nothing of a user."""
    language = request.GET.get("lang")
    with translation.override(language if language in Language.values else request.LANGUAGE_CODE):
        return HttpResponse(render_to_string("console/offline.html"))

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.generations import cache
from apps.providers import breaker


@login_not_required
def login(request: HttpRequest) -> HttpResponse:
    """The site has one sign-in page, and so one lock-out and one rate limit."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    if not request.user.is_staff:
        raise PermissionDenied
    return redirect("admin:index")


@require_POST
def clear_cache(request: HttpRequest) -> HttpResponse:
    cleared = _("The cache is empty. Answers removed: %(count)s.") % {"count": cache.clear()}
    messages.success(request, cleared)
    return redirect("admin:index")


@require_POST
def reset_breaker(request: HttpRequest) -> HttpResponse:
    breaker.reset(request.POST.get("breaker", ""))
    messages.success(request, _("The breaker is closed, so calls go to the provider again."))
    return redirect("admin:index")

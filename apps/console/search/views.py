from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.requests import UserRequest
from apps.console.search.finding import Kind, search
from apps.console.search.forms import SearchForm


@require_safe
def index(request: UserRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    form.full_clean()  # a kind or page that does not exist counts as not given
    query = {name: value for name, value in form.cleaned_data.items() if value}
    context = {"page": 1, **query, "form": form, "kinds": Kind.choices}
    return render(
        request, "console/search.html", context | {"groups": search(request.user, **query)}
    )

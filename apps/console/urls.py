from django.urls import include, path

from apps.console.offline import offline
from apps.console.search import api as search_api
from apps.console.search import views as search_views
from apps.console.usage.views import usage

app_name = "console"
urlpatterns = [
    path("", include("apps.console.connections.urls")),
    path("", include("apps.console.staff.urls")),
    path("", include("apps.console.organization.urls")),
    path("", include("apps.console.account.urls")),
    path("settings/usage", usage, name="usage"),
    path("search", search_views.index, name="search"),
    path("api/search", search_api.Search.as_view(), name="api_search"),
    path("offline", offline, name="offline"),
]

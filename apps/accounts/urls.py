from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from apps.accounts import account_api, pages

app_name = "accounts"
urlpatterns = [
    path("login", pages.Login.as_view(), name="login"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("language", login_not_required(set_language), name="language"),
    path("join/<slug:code>", pages.join, name="join"),
    path("reset/<slug:uidb64>/<slug:token>", pages.Reset.as_view(), name="reset"),
    path("settings/account", pages.profile, name="profile"),
    path("settings/account/password", pages.ChangePassword.as_view(), name="password"),
    path("settings/tokens", pages.tokens, name="tokens"),
    path("settings/tokens/<int:pk>/revoke", pages.revoke, name="revoke"),
    path("api/me", account_api.Me.as_view()),
    path("api/tokens", account_api.Tokens.as_view()),
    path("api/tokens/<int:pk>", account_api.TokenDetail.as_view()),
]

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from apps.accounts import api, views

app_name = "accounts"
urlpatterns = [
    path("login", views.Login.as_view(), name="login"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("language", login_not_required(set_language), name="language"),
    path("join/<slug:code>", views.join, name="join"),
    path("reset/<slug:uidb64>/<slug:token>", views.Reset.as_view(), name="reset"),
    path("settings/account", views.profile, name="profile"),
    path("settings/account/password", views.ChangePassword.as_view(), name="password"),
    path("settings/tokens", views.tokens, name="tokens"),
    path("settings/tokens/<int:pk>/revoke", views.revoke, name="revoke"),
    path("api/me", api.Me.as_view()),
    path("api/tokens", api.Tokens.as_view()),
    path("api/tokens/<int:pk>", api.TokenDetail.as_view()),
]

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from apps.accounts import api, sign_in_views, views
from apps.accounts.mail import views as mail_views
from apps.accounts.oidc import views as oidc_views

app_name = "accounts"
urlpatterns = [
    path("login", sign_in_views.Login.as_view(), name="login"),
    path("login/school", oidc_views.start, name="oidc"),
    path("login/school/callback", oidc_views.callback, name="oidc_callback"),
    path("card", sign_in_views.card, name="card"),
    path("forgot", mail_views.forgot, name="forgot"),
    path("confirm-email/<str:code>", mail_views.confirm, name="confirm_email"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("language", login_not_required(set_language), name="language"),
    path("join/<slug:code>", sign_in_views.join, name="join"),
    path("reset/<slug:uidb64>/<slug:token>", sign_in_views.Reset.as_view(), name="reset"),
    path("settings/account", views.profile, name="profile"),
    path("settings/account/password", views.ChangePassword.as_view(), name="password"),
    path("settings/account/email", mail_views.set_address, name="email"),
    path("settings/account/email/remove", mail_views.remove_address, name="email_remove"),
    path("settings/account/school", oidc_views.connect, name="oidc_connect"),
    path("settings/account/school/remove", oidc_views.disconnect, name="oidc_disconnect"),
    path("settings/tokens", views.tokens, name="tokens"),
    path("settings/tokens/<int:pk>/revoke", views.revoke, name="revoke"),
    path("api/me", api.Me.as_view()),
    path("api/me/email", api.Email.as_view()),
    path("api/me/join", api.Join.as_view()),
    path("api/me/school-account", api.SchoolAccount.as_view()),
    path("api/me/password-links", api.PasswordLinks.as_view()),
    path("api/tokens", api.Tokens.as_view()),
    path("api/tokens/<int:pk>", api.TokenDetail.as_view()),
]

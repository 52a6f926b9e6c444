from django.urls import path

from apps.console.organization import api, views

PAGE, API = "settings/organization", "api/organization"
urlpatterns = [
    path(PAGE, views.overview, name="organization"),
    path(f"{PAGE}/caps", views.set_caps, name="member_caps"),
    path(f"{PAGE}/members/<int:user_id>", views.change_member, name="member"),
    path(f"{PAGE}/invites", views.invite, name="invite"),
    path(f"{PAGE}/invites/<int:invite_id>/revoke", views.revoke, name="invite_revoke"),
    path(f"{PAGE}/invites/<int:invite_id>/qr", views.qr_code, name="invite_qr"),
    path(API, api.Detail.as_view()),
    path(f"{API}/stats", api.Stats.as_view()),
    path(f"{API}/members", api.Members.as_view()),
    path(f"{API}/members/<int:user_id>", api.MemberDetail.as_view()),
    path(f"{API}/invites", api.Invites.as_view()),
    path(f"{API}/invites/<int:invite_id>", api.InviteDetail.as_view()),
    path(f"{API}/invites/<int:invite_id>/qr", api.InviteCode.as_view()),
]

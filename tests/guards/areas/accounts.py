from urllib.parse import urlsplit

from apps.accounts import joining, password_links
from apps.accounts.mail.addresses import confirmation_link
from apps.accounts.models import User
from tests.guards.access import Access, under

ROUTES = {
    Access.PUBLIC: [
        *under("/", "healthz readyz login logout language admin/login/ api/schema api/docs"),
        *under("/", "offline card forgot login/school login/school/callback"),
    ],
    Access.LINK: [
        "/join/{invite_code}",
        "/confirm-email/{email_code}",
        "/reset/{reset_user}/{reset_code}",
    ],
    Access.SIGNED_IN: [
        "/admin/logout/",
        *under("/settings", "/account /account/password /tokens"),
        *under("/settings/account", "/email /email/remove /school /school/remove"),
        *under("/api/me", "/email /join /school-account /password-links"),
        *under("/settings/data", "~ /export /download /delete"),
        *under("/api", "/me /me/export /me/delete /tokens /search"),
        "/search",
    ],
    Access.OWNED: [
        "/settings/tokens/{token}/revoke",
        "/api/tokens/{token}",
    ],
    Access.ORGANIZATION: [
        *under("/settings/organization", "~ /caps /invites"),
        *under("/api/organization", "~ /stats /members /invites"),
    ],
    Access.ORGANIZATIONS_OBJECT: [
        *under(
            "/settings/organization",
            "/members/{member} /invites/{invite}/revoke /invites/{invite}/qr",
        ),
        *under("/api/organization", "/members/{member} /invites/{invite} /invites/{invite}/qr"),
    ],
    Access.STAFF: ["/admin/*"],
    Access.METRICS: ["/metrics"],
}


def build(world, ids):
    user = world.owner.user
    world.make("/api/me/export")
    invite = joining.invite(user.organization)
    link = password_links.password_link(User.objects.get(pk=user.pk))
    *_, reset_user, reset_code = urlsplit(link).path.split("/")
    return {
        "token": world.make("/api/tokens", name=world.text)["id"],
        "member": user.pk,
        "invite": invite.pk,
        "invite_code": invite.code,
        "email_code": confirmation_link(user).rpartition("/")[2],
        "reset_user": reset_user,
        "reset_code": reset_code,
    }

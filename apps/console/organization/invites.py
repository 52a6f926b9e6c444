import io

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from apps.accounts import joining
from apps.accounts.models import Invite, Organization, User
from apps.core.errors import Conflict

MAX_USES = 500
MAX_OPEN = 50


def open_invites(owner: User) -> QuerySet[Invite]:
    """Empty for anyone who is not an owner."""
    if not (owner.is_owner and owner.organization_id):
        return Invite.objects.none()
    return joining.usable_invites().filter(organization=owner.organization_id).order_by("-pk")


def create_invite(organization: Organization, uses: int) -> Invite:
    if (
        joining.usable_invites().filter(organization=organization, group_name="").count()
        >= MAX_OPEN
    ):
        detail = _("You have %(most)s open links. Revoke some, or make one link for many people.")
        raise Conflict("too_many_invites", detail % {"most": MAX_OPEN})
    return joining.invite(organization, uses)


def qr_code(invite: Invite) -> HttpResponse:
    import segno

    image = io.BytesIO()
    segno.make_qr(invite.link, error="m").save(image, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), "image/svg+xml", headers={"Cache-Control": "no-store"})

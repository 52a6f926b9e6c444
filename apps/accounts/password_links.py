"""One-time links and codes that set a password, and the record of who issued them.

Whoever uses a link is signed in as its user, so issuing one is a right over that person's work.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.apps import apps
from django.conf import settings
from django.contrib.auth.hashers import check_password
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from apps.accounts.backend import unlock
from apps.accounts.mail.sending import mail_user
from apps.accounts.models import Owned, PasswordLink, Token, User
from apps.core.errors import AppError, Forbidden

Source = PasswordLink.Source
LINK_LASTS = timedelta(days=3)
CARD_LASTS = timedelta(days=30)
NOTICE_LASTS = timedelta(days=30)
# 59 bits, without the characters that look alike on paper.
_ALPHABET, _GROUPS, _GROUP_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 3, 4

# A higher app adds a function here that says whether a user may read other people's words.
OFFICE_CHECKS: list[Callable[[User], bool]] = []


@dataclass(frozen=True)
class Card:
    """What a sign-in card shows. The code is stored as a hash, and cannot be read again."""

    user: User
    code: str
    expires_at: datetime

    @property
    def link(self) -> str:
        return settings.BASE_URL + link_path(self.user, self.code)


def link_path(user: User, code: str) -> str:
    return reverse("accounts:reset", args=[urlsafe_base64_encode(str(user.pk).encode()), code])


def password_link(user: User, issued_by: User | None = None) -> str:
    """Works once, within three days. With no issuer, it comes from a command on the server."""
    return issue_cards([user], issued_by, LINK_LASTS)[0].link


@transaction.atomic
def issue_cards(
    users: Sequence[User], issued_by: User | None, lasts: timedelta = CARD_LASTS
) -> list[Card]:
    """A new code for each user, in place of any unused one. No password is hashed.

    The caller decides whether the issuer looks after these users. Only a superuser ever does
    for an owner or staff.
    """
    source = Source.SERVER
    if issued_by:
        source = Source.SUPERUSER if issued_by.is_superuser else Source.MEMBER
    if source == Source.MEMBER and any(user.is_privileged for user in users):
        raise _superusers_only()
    return _replace(users, issued_by, source, lasts)


@transaction.atomic
def link_from_staff(user: User, staff: User) -> str:
    if not staff_may_issue(user, staff):
        raise _superusers_only()
    source = Source.SUPERUSER if staff.is_superuser else Source.STAFF
    return _replace([user], staff, source, LINK_LASTS)[0].link


def link_for_email(user: User, lasts: timedelta) -> str:
    """It replaces no other link, since anybody may ask for it in the user's name."""
    return _create([user], None, Source.EMAIL, lasts)[0].link


def staff_may_issue(user: User, staff: User) -> bool:
    return staff.is_superuser or not (_holds_office(user) or is_in_use(user))


def _holds_office(user: User) -> bool:
    return user.is_privileged or any(check(user) for check in OFFICE_CHECKS)


def is_in_use(user: User) -> bool:
    """Also true of an account that only scripts use, or that a command has filled."""
    if user.last_login or user.has_usable_password():
        return True
    owned = (model for model in apps.get_models() if issubclass(model, Owned))
    return any(model._base_manager.filter(owner=user).exists() for model in owned)


def revoke_links(users: Sequence[User]) -> None:
    PasswordLink.objects.filter(user__in=users, used_at=None).delete()


def revoke_delegated_links(user: User) -> None:
    """For one who takes office: the links of members and staff go, and the operator's stay."""
    user.password_links.filter(used_at=None, source__in=[Source.MEMBER, Source.STAFF]).delete()


def find_link(code: str) -> PasswordLink | None:
    """The link, if it still works. A code may be typed in any case, with spaces or hyphens."""
    unused = PasswordLink.objects.filter(used_at=None, expires_at__gt=timezone.now())
    link = unused.select_related("user", "issued_by").filter(digest=_digest(code)).first()
    return link if link and _is_valid(link) else None


def use_link(link: PasswordLink, user: User) -> None:
    """Save the password that `user` now has. That ends their sign-ins; this ends their tokens."""
    was_in_use = is_in_use(link.user)
    # Operators make a new user's token and first link together.
    is_first = link.source == Source.SERVER and not link.user.has_usable_password()
    is_first = is_first and link.user.last_login is None
    link.used_at, link.was_in_use = timezone.now(), was_in_use and not is_first
    with transaction.atomic():
        claimed = PasswordLink.objects.filter(pk=link.pk, used_at=None).update(
            used_at=link.used_at, was_in_use=link.was_in_use, replaced_password=link.user.password
        )
        if not claimed:
            raise expired_link()
        user.save(update_fields=["password", "timezone"])
        if not is_first:
            Token.objects.of(user).delete()
        unlock(user)
        if link.was_in_use and link.source != Source.EMAIL:
            mail_user(user, "accounts/mail/password_set.txt", {"notice": lambda: describe(link)})


def used_links(user: User) -> QuerySet[PasswordLink]:
    """Newest first. Nobody can remove one, since whoever used it would."""
    used = user.password_links.exclude(used_at=None)
    return used.select_related("issued_by").order_by("-used_at")


def recent_resets(user: User) -> QuerySet[PasswordLink]:
    """Links from other people that lately replaced the password of this account."""
    recent = used_links(user).filter(was_in_use=True, used_at__gt=timezone.now() - NOTICE_LASTS)
    return recent.exclude(source=Source.EMAIL).exclude(issued_by=user)


def reset_that_replaced(username: str, password: str) -> PasswordLink | None:
    """The link, if this was the user's password until somebody else's link replaced it."""
    user = User.named(username).first()
    # The earliest: a second reset must not hide the first from the holder.
    links = list(recent_resets(user).reverse()[:2]) if user else []
    return next((link for link in links if check_password(password, link.replaced_password)), None)


def describe(link: PasswordLink) -> str:
    assert link.used_at
    when = formats.date_format(timezone.localtime(link.used_at), "DATETIME_FORMAT")
    if link.source == Source.EMAIL:
        text = _("%(when)s: the password was set with a link sent to your email address.")
    elif link.source == Source.SERVER:
        text = _("%(when)s: the password was set with a link from whoever runs this site.")
    elif link.issued_by is None:
        text = _("%(when)s: the password was set with a link from an account since deleted.")
    else:
        text = _("%(when)s: the password was set with a link that %(issuer)s issued.")
    return text % {"when": when, "issuer": link.issued_by}


def forget_old_links() -> None:
    now = timezone.now()
    PasswordLink.objects.filter(used_at=None, expires_at__lt=now).delete()
    old = PasswordLink.objects.filter(used_at__lt=now - NOTICE_LASTS)
    old.exclude(replaced_password="").update(replaced_password="")


def expired_link() -> AppError:
    detail = _("This link has expired or was already used. Ask for a new one.")
    return AppError("link_expired", detail, status=404)


def _is_valid(link: PasswordLink) -> bool:
    """The issuer's right is checked again: either account may have changed since."""
    user, issuer = link.user, link.issued_by
    if not user.is_active or link.account_state != _account_state(user):
        return False
    if link.source in (Source.SERVER, Source.EMAIL):
        return True
    if issuer is None or not issuer.is_active:
        return False
    if link.source == Source.MEMBER:
        return not _holds_office(user) and user.organization_id == issuer.organization_id
    return issuer.is_staff and staff_may_issue(user, issuer)


def _replace(
    users: Sequence[User], issued_by: User | None, source: str, lasts: timedelta
) -> list[Card]:
    revoke_links(users)
    return _create(users, issued_by, source, lasts)


def _create(
    users: Sequence[User], issued_by: User | None, source: str, lasts: timedelta
) -> list[Card]:
    cards = [Card(user, _new_code(), timezone.now() + lasts) for user in users]
    PasswordLink.objects.bulk_create(
        PasswordLink(
            user=card.user,
            issued_by=issued_by,
            source=source,
            digest=_digest(card.code),
            account_state=_account_state(card.user),
            expires_at=card.expires_at,
        )
        for card in cards
    )
    return cards


def _new_code() -> str:
    return "-".join(
        "".join(secrets.choice(_ALPHABET) for _position in range(_GROUP_LENGTH))
        for _group in range(_GROUPS)
    )


def _digest(code: str) -> str:
    return _hmac("".join(filter(str.isalnum, code)).upper())


def _account_state(user: User) -> str:
    """A link lapses when its user signs in, or changes their password or email address."""
    signed_in = user.last_login and user.last_login.timestamp()
    return _hmac(f"{user.password}\n{signed_in}\n{user.email}")


def _hmac(text: str) -> str:
    return salted_hmac("accounts.password_links", text, algorithm="sha256").hexdigest()


def _superusers_only() -> Forbidden:
    return Forbidden("superusers_only", _("Only a superuser can issue a link for this account."))

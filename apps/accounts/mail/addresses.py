"""An account's email address. Nothing but its confirmation goes to it until it is confirmed."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts import password_links
from apps.accounts.backend import confirm_identity
from apps.accounts.mail.sending import compose, mail_is_on, mail_user, send_later
from apps.accounts.models import User
from apps.core.errors import Conflict, RateLimited
from apps.core.limits import check_rate

CONFIRMATION_LASTS = timedelta(days=3)
RESET_LASTS = timedelta(hours=1)
MAILS_AN_HOUR = 5  # of each kind, for each account
MAX_ACCOUNTS = 10  # that one request mails; a family may share an address
_SALT = "accounts.confirm_email"


def set_address(user: User, address: str, password: str) -> None:
    """The address can reset the password, so changing it takes the password."""
    if not mail_is_on():
        raise Conflict("mail_off", _("This site sends no email."))
    confirm_identity(user, password)
    if user.confirmed_email.lower() == address.lower():
        return
    check_rate(f"confirm-email:{user.pk}", MAILS_AN_HOUR, 3600)
    user.email, user.email_confirmed = address, False
    user.save(update_fields=["email", "email_confirmed"])
    link = confirmation_link(user)
    send_later(compose(user, "accounts/mail/confirm.txt", {"link": link}))


def remove_address(user: User) -> None:
    user.email, user.email_confirmed = "", False
    user.save(update_fields=["email", "email_confirmed"])


def confirmation_link(user: User) -> str:
    code = signing.dumps([user.pk, _fingerprint(user.email)], salt=_SALT)
    return settings.BASE_URL + reverse("accounts:confirm_email", args=[code])


def user_to_confirm(code: str) -> User:
    try:
        pk, fingerprint = signing.loads(code, salt=_SALT, max_age=CONFIRMATION_LASTS)
    except signing.BadSignature:
        raise password_links.expired_link() from None
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or _fingerprint(user.email) != fingerprint:
        raise password_links.expired_link()
    return user


def confirm(user: User) -> None:
    # Conditional, so that an address entered just now is not confirmed by the last one's link.
    User.objects.filter(pk=user.pk, email=user.email).update(email_confirmed=True)


def mail_password_links(name_or_address: str) -> None:
    """The caller learns nothing about who has an account."""
    named = Q(pk__in=User.named(name_or_address)) | Q(email__iexact=name_or_address)
    users = User.objects.filter(named, is_active=True, email_confirmed=True).order_by("pk")
    for user in users[:MAX_ACCOUNTS]:
        try:
            check_rate(f"forgot:{user.pk}", MAILS_AN_HOUR, 3600)
        except RateLimited:
            continue
        # A password would let someone back in whose school has closed their account.
        has_password = user.has_usable_password()
        link = password_links.link_for_email(user, RESET_LASTS) if has_password else ""
        mail_user(user, "accounts/mail/forgot.txt", {"link": link})


def _fingerprint(address: str) -> str:
    """Links end up in proxies' logs, and the address should not."""
    return hashlib.sha256(address.encode()).hexdigest()[:32]

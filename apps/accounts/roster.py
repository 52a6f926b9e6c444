"""Many accounts at once, with no password hashed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.core.errors import AppError, Conflict

MAX_STEM_LENGTH = 30


def free_usernames(names: Sequence[str]) -> list[str]:
    """A username for each name that nobody has: "Ana López" gives ana.lopez, then ana.lopez2."""
    taken, usernames = _taken(), []
    numbers: Counter[str] = Counter()
    for stem in map(_stem, names):
        username = stem
        while username.casefold() in taken:
            numbers[stem] += 1
            username = f"{stem}{numbers[stem] + 1}"
        taken.add(username.casefold())
        usernames.append(username)
    return usernames


def create_accounts(organization: Organization, people: Sequence[tuple[str, str]]) -> list[User]:
    """Members with no password, from (username, display name) pairs. All of them or none."""
    taken, users = _taken(), []
    for username, display_name in people:
        user = User(
            username=User.normalize_username(username),
            display_name=" ".join(display_name.split()),
            organization=organization,
        )
        user.set_unusable_password()
        try:
            user.clean_fields(exclude=["organization"])
        except ValidationError as error:
            raise AppError("invalid", f"{username}: {error.messages[0]}") from None
        if user.username.casefold() in taken:
            raise Conflict("name_taken", f"{username}: {name_taken().detail}")
        taken.add(user.username.casefold())
        users.append(user)
    try:
        with transaction.atomic():
            return User.objects.bulk_create(users)
    except IntegrityError:
        raise name_taken() from None


def name_taken() -> Conflict:
    return Conflict("name_taken", _("A user with that username already exists."))


def _taken() -> set[str]:
    return {name.casefold() for name in User.objects.values_list("username", flat=True)}


def _stem(name: str) -> str:
    """Without accents, which are hard to type. A name in another script keeps its letters."""
    words = re.sub(r"[._]", " ", unicodedata.normalize("NFKC", name).casefold())
    is_latin = all("LATIN" in unicodedata.name(sign, "") for sign in words if sign.isalpha())
    slug = slugify(words, allow_unicode=not is_latin)
    return slug.replace("-", ".")[:MAX_STEM_LENGTH].strip(".") or "user"

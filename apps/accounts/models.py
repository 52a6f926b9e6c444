from typing import Any, Self, TypeVar

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from apps.core import case_insensitive
from apps.core.choices import Language

M = TypeVar("M", bound=models.Model)


class Organization(models.Model):
    """A family, a class or a school: the people who share a plan and a key."""

    name = models.CharField(_("name"), max_length=150, unique=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    # The owners' daily caps per member. Staff's are on the quota, and the lower one applies.
    member_turns = models.PositiveIntegerField(null=True, editable=False)
    member_generations = models.PositiveIntegerField(null=True, editable=False)

    class Meta:
        verbose_name = _("organization")
        verbose_name_plural = _("organizations")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class User(AbstractUser):
    organization = models.ForeignKey(
        Organization,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="members",
        verbose_name=_("organization"),
    )
    display_name = models.CharField(_("full name"), max_length=150, blank=True)
    email_confirmed = models.BooleanField(default=False, editable=False)
    # An owner may undo only an owner's deactivation.
    deactivated_by_owner = models.BooleanField(default=False, editable=False)
    is_owner = models.BooleanField(_("owner of the organization"), default=False)
    language = models.CharField(_("language"), max_length=2, choices=Language, blank=True)
    timezone = models.CharField(_("time zone"), max_length=64, default="UTC")

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message=_("A user with that username already exists."),
            )
        ]

    @property
    def name(self) -> str:
        """What to call this person on a page. It is not unique."""
        return self.display_name or self.username

    @property
    def confirmed_email(self) -> str:
        return self.email if self.email_confirmed else ""

    @property
    def is_privileged(self) -> bool:
        return self.is_owner or self.is_staff or self.is_superuser

    @classmethod
    def named(cls, name: str | None) -> models.QuerySet["User"]:
        """In any letter case."""
        return cls.objects.filter(username__regex=case_insensitive.exactly(name or ""))

    def clean(self) -> None:
        super().clean()
        self.display_name = " ".join(self.display_name.split())
        if User.named(self.username).exclude(pk=self.pk).exists():
            raise ValidationError(_("A user with that username already exists."))


class OwnedQuerySet(models.QuerySet[M]):
    def of(self, user: Any) -> Self:
        return self.filter(owner=user)


class Owned(models.Model):
    """A row that only its owner may see. Views reach it through `objects.of(user)`."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        abstract = True


class Token(Owned):
    """An API token. Only its hash is stored."""

    name = models.CharField(_("name"), max_length=80, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)

    def __str__(self) -> str:
        return self.name or self.hint


class Invite(models.Model):
    """A link with which people join an organization. With no organization, it founds the site."""

    code = models.CharField(max_length=64, unique=True)
    organization = models.ForeignKey(
        Organization, models.CASCADE, null=True, related_name="invites"
    )
    uses_left = models.PositiveIntegerField(default=1)
    expires_at = models.DateTimeField()
    # The group within the organization, such as a class, that the link also leads into.
    group_name = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return f"Invite to {self.organization}"

    @property
    def link(self) -> str:
        return f"{settings.BASE_URL}/join/{self.code}"


class PasswordLink(models.Model):
    """A one-time code that sets a password. Once used, it is the record of who issued it."""

    class Source(models.TextChoices):
        SERVER = "server"  # a command
        EMAIL = "email"  # the user asked for it
        SUPERUSER = "superuser"
        STAFF = "staff"
        MEMBER = "member"  # such as a teacher

    user = models.ForeignKey(User, models.CASCADE, related_name="password_links")
    issued_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    source = models.CharField(max_length=10, choices=Source)
    digest = models.CharField(max_length=64, unique=True)
    account_state = models.CharField(max_length=64)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    was_in_use = models.BooleanField(default=False)
    # Kept for a while, so that whoever still types the old password can be told what happened.
    replaced_password = models.CharField(max_length=128, blank=True)

    def __str__(self) -> str:
        return f"Password link {self.pk}"


class Identity(models.Model):
    """A user's account at an OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    label = models.CharField(max_length=254, blank=True)  # shown, never matched
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("issuer", "subject", name="one_user_per_identity")]

    def __str__(self) -> str:
        return self.label or self.subject


class FirstAnswer(Owned):
    """What the API answered to a request with an Idempotency-Key; no status while it runs."""

    digest = models.CharField(max_length=64, unique=True)
    status = models.PositiveSmallIntegerField(null=True)
    body = models.TextField(blank=True)
    holder = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return self.digest

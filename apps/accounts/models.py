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

    @classmethod
    def named(cls, name: str | None) -> models.QuerySet["User"]:
        """In any letter case."""
        return cls.objects.filter(username__regex=case_insensitive.exactly(name or ""))

    def clean(self) -> None:
        super().clean()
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

    def __str__(self) -> str:
        return f"Invite to {self.organization}"

    @property
    def link(self) -> str:
        return f"{settings.BASE_URL}/join/{self.code}"


class FirstAnswer(Owned):
    """What the API answered to a request with an Idempotency-Key; no status while it runs."""

    digest = models.CharField(max_length=64, unique=True)
    status = models.PositiveSmallIntegerField(null=True)
    body = models.TextField(blank=True)
    holder = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return self.digest

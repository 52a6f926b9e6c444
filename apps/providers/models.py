from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _


class ListedModel(models.Model):
    """A model that users may choose on a key that is not their own, if it also has a price."""

    provider = models.CharField(_("provider"), max_length=40)
    model = models.CharField(_("model"), max_length=120)

    class Meta:
        verbose_name = _("listed model")
        verbose_name_plural = _("listed models")
        ordering = ["provider", "model"]
        constraints = [models.UniqueConstraint("provider", "model", name="model_listed_once")]

    def __str__(self) -> str:
        return self.model


class Connection(models.Model):
    """What a user, an organization or (with neither) the site has set for one provider."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    organization = models.ForeignKey(
        "accounts.Organization", models.CASCADE, null=True, related_name="+"
    )
    provider = models.CharField(max_length=40)
    chosen = models.BooleanField(default=False)
    encrypted_key = models.TextField(blank=True)
    # For the site, the provider's address. For others, the one that their key was meant for.
    address = models.CharField(max_length=500, blank=True)
    model = models.CharField(max_length=120, blank=True)
    # Set while `model` may be used on somebody else's key.
    listing = models.ForeignKey(ListedModel, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint("user", "provider", name="one_connection_a_user"),
            models.UniqueConstraint("organization", "provider", name="one_connection_an_org"),
            models.UniqueConstraint(
                "provider", condition=Q(user=None, organization=None), name="one_connection_a_site"
            ),
        ]

    def __str__(self) -> str:
        return self.provider

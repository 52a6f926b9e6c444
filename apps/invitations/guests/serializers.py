from typing import Any

from rest_framework import serializers

from apps.invitations import models
from apps.invitations.public import sharing


class HouseholdSerializer(serializers.ModelSerializer[models.Household]):
    phone = serializers.CharField(max_length=30, required=False, allow_blank=True, allow_null=True)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, allow_null=True
    )
    link = serializers.CharField(read_only=True)
    whatsapp_url = serializers.SerializerMethodField()

    class Meta:
        model = models.Household
        exclude = ["event", "code"]
        read_only_fields = ["message", "answered_at", "sent_at"]

    def get_whatsapp_url(self, household: models.Household) -> str:
        return sharing.whatsapp_link(household.event, household)

    def to_representation(self, household: models.Household) -> dict[str, Any]:
        return super().to_representation(household) | contact_of(household)


def contact_of(household: models.Household) -> dict[str, Any]:
    contact = {"phone": household.phone or None, "email": household.email or None}
    return {"name": household.name, "passes": household.passes, **contact}


class ListUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    preview = serializers.BooleanField(default=False, help_text="Read the list and store nothing.")


class GuestImportSerializer(serializers.Serializer[Any]):
    households = serializers.ListField(child=serializers.DictField())
    row_problems = serializers.ListField(child=serializers.DictField())
    new = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()

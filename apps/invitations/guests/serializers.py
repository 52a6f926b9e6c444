from typing import Any

from rest_framework import serializers

from apps.invitations import models
from apps.invitations.guests.importing import DECISIONS
from apps.invitations.guests.labels import Role
from apps.invitations.public import sharing


class HouseholdSerializer(serializers.ModelSerializer[models.Household]):
    phone = serializers.CharField(max_length=30, required=False, allow_blank=True, allow_null=True)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, allow_null=True
    )
    table = serializers.CharField(max_length=20, required=False, allow_blank=True, allow_null=True)
    allow_duplicate = serializers.BooleanField(write_only=True, required=False)
    reminder_url = serializers.SerializerMethodField()
    link = serializers.CharField(read_only=True)
    whatsapp_url = serializers.SerializerMethodField()

    class Meta:
        model = models.Household
        exclude = ["event", "code", "imported"]
        read_only_fields = [
            "message",
            "answered_at",
            "sent_at",
            "reminded_at",
            "answers",
            "arrived_at",
        ]

    def get_whatsapp_url(self, household: models.Household) -> str:
        return sharing.whatsapp_link(household.event, household)

    def get_reminder_url(self, household: models.Household) -> str | None:
        if household.attending is not None:
            return None
        return sharing.whatsapp_link(household.event, household, reminder=True)

    def to_representation(self, household: models.Household) -> dict[str, Any]:
        return super().to_representation(household) | contact_of(household)


def contact_of(household: models.Household) -> dict[str, Any]:
    contact = {"phone": household.phone or None, "email": household.email or None}
    return {"name": household.name, "passes": household.passes, **contact}


class SentSerializer(serializers.Serializer[Any]):
    reminder = serializers.BooleanField(default=False)


class CheckInSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(required=False, min_value=1, max_value=models.MAX_PASSES)
    seen = serializers.IntegerField(required=False, min_value=0, max_value=models.MAX_PASSES)


class RowFixSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(required=False, allow_blank=True)
    passes = serializers.CharField(required=False, allow_blank=True)
    phone = serializers.CharField(required=False, allow_blank=True)
    email = serializers.CharField(required=False, allow_blank=True)
    include = serializers.BooleanField(required=False)


class ChoicesSerializer(serializers.Serializer[Any]):
    header_row = serializers.IntegerField(required=False, allow_null=True, min_value=0)
    columns = serializers.DictField(child=serializers.ChoiceField(Role.values), required=False)
    group_by_family = serializers.BooleanField(required=False, allow_null=True)
    fixes = serializers.DictField(child=RowFixSerializer(), required=False)
    decisions = serializers.DictField(child=serializers.ChoiceField(DECISIONS), required=False)

    def validate_columns(self, columns: dict[str, str]) -> dict[int, str]:
        number = serializers.IntegerField(min_value=1, max_value=1000)
        return {number.run_validation(key): role for key, role in columns.items()}


class ListUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    preview = serializers.BooleanField(default=False, help_text="Read the list and store nothing.")
    choices = serializers.JSONField(default=dict, help_text="Corrections to how the list is read.")

    def validate_choices(self, choices: Any) -> Any:
        checked = ChoicesSerializer(data=choices)
        checked.is_valid(raise_exception=True)
        return checked.validated_data


class GuestImportSerializer(serializers.Serializer[Any]):
    households = serializers.ListField(child=serializers.DictField())
    row_problems = serializers.ListField(child=serializers.DictField())
    columns = serializers.ListField(child=serializers.DictField())
    header_row = serializers.IntegerField()
    group_by_family = serializers.BooleanField()
    left_out = serializers.ListField(child=serializers.DictField())
    similar = serializers.ListField(child=serializers.DictField())
    new = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()

from rest_framework import serializers

from apps.accounts.forms import timezones
from apps.accounts.models import Token, User


class MeSerializer(serializers.ModelSerializer[User]):
    organization = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = User
        fields = ("id", "username", "organization", "is_owner", "is_staff", "language", "timezone")
        read_only_fields = ("username", "is_owner", "is_staff")

    def validate_timezone(self, zone: str) -> str:
        if zone not in timezones():
            raise serializers.ValidationError("Use an IANA name, such as America/Mexico_City.")
        return zone


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ("id", "name", "hint", "created_at")
        read_only_fields = ("hint",)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True)

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "token")  # type: ignore[assignment]

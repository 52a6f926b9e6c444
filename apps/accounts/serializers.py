from rest_framework import serializers

from apps.accounts.forms import timezones
from apps.accounts.models import Identity, PasswordLink, Token, User


class MeSerializer(serializers.ModelSerializer[User]):
    organization = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = User
        fields = (
            "id",
            "username",
            "display_name",
            "email",
            "email_confirmed",
            "organization",
            "is_owner",
            "is_staff",
            "language",
            "timezone",
        )
        read_only_fields = ("username", "email", "is_owner", "is_staff")

    def validate_display_name(self, name: str) -> str:
        return " ".join(name.split())

    def validate_timezone(self, zone: str) -> str:
        if zone not in timezones():
            raise serializers.ValidationError("Use an IANA name, such as America/Mexico_City.")
        return zone


class EmailSerializer(serializers.Serializer[None]):
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(trim_whitespace=False, default="")


class JoinSerializer(serializers.Serializer[None]):
    code = serializers.CharField(max_length=64, help_text="The end of the invite link.")
    move = serializers.BooleanField(default=False, help_text="Agree to leave your organization.")


class IdentitySerializer(serializers.ModelSerializer[Identity]):
    class Meta:
        model = Identity
        fields = ("issuer", "label", "created_at")


class PasswordLinkSerializer(serializers.ModelSerializer[PasswordLink]):
    issued_by = serializers.CharField(allow_null=True)

    class Meta:
        model = PasswordLink
        fields = ("id", "source", "issued_by", "used_at")


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ("id", "name", "hint", "created_at")
        read_only_fields = ("hint",)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True)

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "token")  # type: ignore[assignment]

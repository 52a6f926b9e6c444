from typing import Any

from rest_framework import serializers

from apps.accounts.models import Invite, User
from apps.console.organization import caps, invites, members
from apps.core.address import only_on_this_computer


def _cap(source: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        source=source, min_value=0, max_value=caps.MAX_PER_DAY, allow_null=True
    )


class OrganizationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="organization.pk", read_only=True)
    name = serializers.CharField(source="organization.name", read_only=True)
    plan = serializers.CharField(source="plan.pk", read_only=True)
    member_turns = _cap("in_force.member_turns")
    member_generations = _cap("in_force.member_generations")
    staff_caps = serializers.DictField(
        child=serializers.IntegerField(allow_null=True),
        read_only=True,
        help_text="An owner can set a lower cap than these, and cannot lift them.",
    )
    safeguarding_contacts = serializers.ListField(
        child=serializers.CharField(max_length=150), help_text="Usernames of members."
    )


class MemberUseSerializer(serializers.Serializer[members.Use]):
    today = serializers.IntegerField()
    month = serializers.IntegerField()


class MemberSerializer(serializers.Serializer[members.Member]):
    id = serializers.IntegerField(source="user.pk")
    username = serializers.CharField(source="user.username")
    display_name = serializers.CharField(source="user.display_name")
    deactivated_by_owner = serializers.BooleanField(source="user.deactivated_by_owner")
    is_active = serializers.BooleanField(source="user.is_active")
    is_owner = serializers.BooleanField(source="user.is_owner")
    is_staff = serializers.BooleanField(source="user.is_staff")
    turns = MemberUseSerializer()
    generations = MemberUseSerializer()
    month_cost_usd = serializers.FloatField(source="month.cost_usd")
    month_unpriced_calls = serializers.IntegerField(source="month.unpriced_calls")


class MemberChangeSerializer(serializers.Serializer[User]):
    is_active = serializers.BooleanField(required=False)
    is_owner = serializers.BooleanField(required=False)


class InviteSerializer(serializers.ModelSerializer[Invite]):
    link = serializers.CharField()
    only_on_this_computer = serializers.SerializerMethodField(
        help_text="Others cannot open the link until PELDANO_BASE_URL is set."
    )

    class Meta:
        model = Invite
        fields = ("id", "link", "group_name", "uses_left", "expires_at", "only_on_this_computer")

    def get_only_on_this_computer(self, invite: Invite) -> bool:
        return only_on_this_computer()


class NewInviteSerializer(serializers.Serializer[Invite]):
    uses = serializers.IntegerField(min_value=1, max_value=invites.MAX_USES, default=1)

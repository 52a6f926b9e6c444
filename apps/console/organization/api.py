from typing import Any

from django.db import transaction
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.accounts.models import Invite, Organization, User
from apps.classes.concerns.contacts import set_contacts
from apps.console.organization import caps, invites, members
from apps.console.organization.serializers import (
    InviteSerializer,
    MemberChangeSerializer,
    MemberSerializer,
    NewInviteSerializer,
    OrganizationSerializer,
)
from apps.core.api import NewestFirst
from apps.generations import reports
from apps.generations.serializers import StatsSerializer


class OwnerView(ApiView):
    @property
    def organization(self) -> Organization:
        return members.owned_by(self.user)


class Detail(OwnerView):
    serializer_class = OrganizationSerializer

    def get(self, request: Request) -> Response:
        return Response(OrganizationSerializer(caps.overview(self.organization)).data)

    def patch(self, request: Request) -> Response:
        organization = self.organization
        changes = self.valid(OrganizationSerializer, partial=True)
        with transaction.atomic():
            caps.set_caps(organization, **changes.get("in_force", {}))
            if "safeguarding_contacts" in changes:
                set_contacts(organization, changes["safeguarding_contacts"])
        return Response(OrganizationSerializer(caps.overview(organization)).data)


class Stats(OwnerView):
    serializer_class = StatsSerializer

    def get(self, request: Request) -> Response:
        return Response(
            StatsSerializer(reports.stats(members.shared_spend(self.organization))).data
        )


class MemberPagination(NewestFirst):
    max_page_size = 100  # each member brings a counter for every day of the month


class MemberView(OwnerView):
    queryset = User.objects.none()
    pagination_class = MemberPagination

    def get_queryset(self) -> Any:
        return members.members_of(self.user)


class Members(MemberView):
    @extend_schema(operation_id="members_list", responses=MemberSerializer(many=True))
    def get(self, request: Request) -> Response:
        organization = self.organization
        page = members.with_use(organization, self.paginate_queryset(self.get_queryset()) or [])
        return self.get_paginated_response([MemberSerializer(member).data for member in page])


class MemberDetail(MemberView):
    lookup_url_kwarg = "user_id"

    @extend_schema(request=MemberChangeSerializer, responses=MemberSerializer)
    def patch(self, request: Request, user_id: int) -> Response:
        member = self.get_object()
        members.change_member(self.user, member, **self.valid(MemberChangeSerializer, partial=True))
        return Response(MemberSerializer(members.with_use(self.organization, [member])[0]).data)


class InviteView(OwnerView):
    queryset = Invite.objects.none()
    serializer_class = InviteSerializer
    lookup_url_kwarg = "invite_id"

    def get_queryset(self) -> Any:
        return invites.open_invites(self.user)


class Invites(InviteView):
    @extend_schema(responses=InviteSerializer(many=True))
    def get(self, request: Request) -> Response:
        members.owned_by(self.user)
        return self.listed(self.get_queryset(), InviteSerializer)

    @extend_schema(request=NewInviteSerializer, responses={201: InviteSerializer})
    def post(self, request: Request) -> Response:
        invite = invites.create_invite(self.organization, self.valid(NewInviteSerializer)["uses"])
        return Response(InviteSerializer(invite).data, 201)


class InviteDetail(InviteView):
    def delete(self, request: Request, invite_id: int) -> Response:
        self.get_object().delete()
        return Response(status=204)


class InviteCode(InviteView):
    @extend_schema(responses={(200, "image/svg+xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, invite_id: int) -> Any:
        return invites.qr_code(self.get_object())

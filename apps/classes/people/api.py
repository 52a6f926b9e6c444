from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.accounts.models import User
from apps.classes import access, serializers
from apps.classes.models import SchoolClass
from apps.classes.people import members, roster, sign_in
from apps.classes.people.roster_file import Entry, read_roster
from apps.classes.serializers import ClassMemberSerializer, ClassSerializer, SignInCardsSerializer
from apps.core.api import OldestFirst
from apps.core.limits import accepts_upload
from apps.invitations.guests.sheets import MAX_BYTES


class ClassView(ApiView):
    def managed(self) -> SchoolClass:
        return get_object_or_404(access.classes_managed_by(self.user), pk=self.kwargs["class_id"])

    def taught(self) -> SchoolClass:
        return get_object_or_404(access.classes_taught_by(self.user), pk=self.kwargs["class_id"])

    def pupil(self) -> User:
        return get_object_or_404(members.pupils_of(self.taught()), pk=self.kwargs["user_id"])


class Classes(ClassView):
    @extend_schema(operation_id="classes_list", responses=ClassSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(access.classes_of(self.user), ClassSerializer)

    @extend_schema(request=ClassSerializer, responses={201: ClassSerializer})
    def post(self, request: Request) -> Response:
        """For an owner of the organization, who becomes its teacher."""
        created = members.create_class(self.user, **self.valid(ClassSerializer))
        return Response(ClassSerializer(created).data, 201)


class ClassDetail(ClassView):
    serializer_class = ClassSerializer

    def get(self, request: Request, class_id: int) -> Response:
        return Response(ClassSerializer(self.managed()).data)

    def patch(self, request: Request, class_id: int) -> Response:
        school_class = self.managed()
        members.rename(school_class, **self.valid(ClassSerializer))
        return Response(ClassSerializer(school_class).data)

    def delete(self, request: Request, class_id: int) -> Response:
        members.delete_class(self.user, self.managed())
        return Response(status=204)


class Members(ClassView):
    pagination_class = OldestFirst

    @extend_schema(responses=ClassMemberSerializer(many=True))
    def get(self, request: Request, class_id: int) -> Response:
        return self.listed(members.members_of(self.managed()), ClassMemberSerializer)

    @extend_schema(
        request=serializers.NewClassMemberSerializer, responses={201: ClassMemberSerializer}
    )
    def post(self, request: Request, class_id: int) -> Response:
        school_class, given = self.managed(), self.valid(serializers.NewClassMemberSerializer)
        added = members.add_member(self.user, school_class, **given)
        return Response(ClassMemberSerializer(added).data, 201)


class Member(ClassView):
    @extend_schema(parameters=[OpenApiParameter("replace_link", bool)], responses={204: None})
    def delete(self, request: Request, class_id: int, user_id: int) -> Response:
        membership = get_object_or_404(members.members_of(self.managed()), user__id=user_id)
        replace_link = request.query_params.get("replace_link", "").lower() in ("1", "true")
        members.remove_member(self.user, membership, replace_link)
        return Response(status=204)


class OwnMembership(ApiView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, class_id: int) -> Response:
        """Accept a class that you were added to: its teachers may then replace your password."""
        membership = get_object_or_404(self.user.memberships, school_class__id=class_id)
        members.accept(self.user, membership.school_class)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, class_id: int) -> Response:
        members.end(get_object_or_404(self.user.memberships, school_class__id=class_id))
        return Response(status=204)


class Link(ClassView):
    serializer_class = serializers.ClassLinkSerializer

    def get(self, request: Request, class_id: int) -> Response:
        if invite := members.open_link(self.managed()):
            return Response(self.get_serializer(invite).data)
        raise Http404

    @extend_schema(request=None, responses={201: serializers.ClassLinkSerializer})
    def post(self, request: Request, class_id: int) -> Response:
        """The earlier link stops working."""
        return Response(self.get_serializer(members.new_link(self.managed())).data, 201)

    def delete(self, request: Request, class_id: int) -> Response:
        members.close_link(self.managed())
        return Response(status=204)


@accepts_upload(MAX_BYTES)
class RosterPreview(ClassView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.RosterFileSerializer, responses=serializers.RosterSerializer)
    def post(self, request: Request, class_id: int) -> Response:
        """Changes nothing. Send the rows that you want to `roster`."""
        school_class = self.taught()
        entries = read_roster(self.valid(serializers.RosterFileSerializer)["file"])
        rows = roster.preview(school_class, entries)
        return Response(serializers.RosterSerializer({"pupils": rows}).data)


class CodeView(ClassView):
    remembers_answers = False  # a code is never stored


class Roster(CodeView):
    @extend_schema(request=serializers.RosterSerializer, responses={201: SignInCardsSerializer})
    def post(self, request: Request, class_id: int) -> Response:
        school_class, given = self.taught(), self.valid(serializers.RosterSerializer)["pupils"]
        entries = [Entry(line, **row) for line, row in enumerate(given, 1)]
        cards = roster.confirm(self.user, school_class, entries)
        return Response(SignInCardsSerializer({"cards": cards}).data, 201)


class Cards(CodeView):
    @extend_schema(request=None, responses={201: SignInCardsSerializer})
    def post(self, request: Request, class_id: int) -> Response:
        """New cards for the pupils who have never signed in."""
        cards = sign_in.first_cards(self.user, self.taught())
        return Response(SignInCardsSerializer({"cards": cards}).data, 201)


class PasswordLink(CodeView):
    @extend_schema(request=None, responses={201: serializers.SignInCardSerializer})
    def post(self, request: Request, class_id: int, user_id: int) -> Response:
        card = sign_in.password_card(self.user, self.taught(), self.pupil())
        return Response(serializers.SignInCardSerializer(card).data, 201)


class Unlock(ClassView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, class_id: int, user_id: int) -> Response:
        sign_in.unlock(self.taught(), self.pupil())
        return Response(status=204)

"""The caller's own account and tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import joining
from apps.accounts.api_base import ApiView
from apps.accounts.mail import addresses
from apps.accounts.models import Identity, Token
from apps.accounts.oidc import identities
from apps.accounts.password_links import used_links
from apps.accounts.serializers import (
    EmailSerializer,
    IdentitySerializer,
    JoinSerializer,
    MeSerializer,
    NewTokenSerializer,
    PasswordLinkSerializer,
    TokenSerializer,
)
from apps.accounts.tokens import issue_token
from apps.core.limits import hashes_password


class Me(ApiView):
    serializer_class = MeSerializer

    def get(self, request: Request) -> Response:
        return Response(MeSerializer(self.user).data)

    def patch(self, request: Request) -> Response:
        changes = self.valid(MeSerializer, partial=True)
        for name, value in changes.items():
            setattr(self.user, name, value)
        self.user.save(update_fields=changes)
        return Response(MeSerializer(self.user).data)


@hashes_password
class Email(ApiView):
    serializer_class = MeSerializer

    @extend_schema(request=EmailSerializer)
    def put(self, request: Request) -> Response:
        """Set your address, and send it the link that confirms it."""
        given = self.valid(EmailSerializer)
        addresses.set_address(self.user, given["email"], given["password"])
        return Response(MeSerializer(self.user).data)

    def delete(self, request: Request) -> Response:
        addresses.remove_address(self.user)
        return Response(status=204)


class Join(ApiView):
    @extend_schema(request=JoinSerializer, responses=MeSerializer)
    def post(self, request: Request) -> Response:
        """Accept an invite link with this account."""
        given = self.valid(JoinSerializer)
        joining.accept(joining.find_invite(given["code"]), self.user, given["move"])
        return Response(MeSerializer(self.user).data)


class SchoolAccount(ApiView):
    serializer_class = IdentitySerializer

    @extend_schema(responses=IdentitySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The OpenID Connect account that signs in as you, if there is one."""
        return self.listed(Identity.objects.filter(user=self.user), IdentitySerializer)

    def delete(self, request: Request) -> Response:
        identities.disconnect(self.user)
        return Response(status=204)


class PasswordLinks(ApiView):
    serializer_class = PasswordLinkSerializer

    @extend_schema(responses=PasswordLinkSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The links that have set your password, and who issued them."""
        return self.listed(used_links(self.user), PasswordLinkSerializer)


class Tokens(ApiView):
    queryset = Token.objects.all()
    serializer_class = TokenSerializer
    remembers_answers = False  # the answer is a secret, which is never stored

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), TokenSerializer)

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        token, secret = issue_token(self.user, self.valid(TokenSerializer).get("name", ""))
        return Response({**TokenSerializer(token).data, "token": secret}, 201)


class TokenDetail(ApiView):
    queryset = Token.objects.all()
    serializer_class = TokenSerializer

    def delete(self, request: Request, pk: int) -> Response:
        self.get_object().delete()
        return Response(status=204)

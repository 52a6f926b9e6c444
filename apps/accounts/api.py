"""The caller's own account and tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.accounts.models import Token
from apps.accounts.serializers import MeSerializer, NewTokenSerializer, TokenSerializer
from apps.accounts.tokens import issue_token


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

from dataclasses import replace
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.limits import accepts_upload
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.study.access import ProjectView, StudyView
from apps.study.anki.export import export_cards
from apps.study.cards import collection, importing, media, waiting
from apps.study.cards.columns import Choice
from apps.study.cards.draft import Draft
from apps.study.cards.serializers import (
    CardChangeSerializer,
    CardDecisionSerializer,
    CardFileSerializer,
    CardPreviewSerializer,
    CardSerializer,
    CardSourceSerializer,
    CardsQuery,
    ImportedCardsSerializer,
    ImportedFileSerializer,
    VocabularyCardsSerializer,
)
from apps.study.cards.sources import KINDS, source_of
from apps.study.cards.suggest import request_cards
from apps.study.cards.vocabulary import add_vocabulary
from apps.study.models import Card, CardMedia
from apps.study.subtopics import requested_title

_OUTCOME = PolymorphicProxySerializer(
    "CardImportOutcome", [ImportedFileSerializer, CardPreviewSerializer], None
)


def _drafted(draft: Draft, fields: dict[str, Any]) -> Draft:
    given = {name: fields[name] for name in ("front", "back", "extra", "tags") if name in fields}
    return replace(draft, **given)


class Cards(ProjectView):
    serializer_class = CardSerializer

    @extend_schema(
        operation_id="cards_list", parameters=[CardsQuery], responses=CardSerializer(many=True)
    )
    def get(self, request: Request, project_id: int) -> Response:
        cards, query = self.get_object().cards.select_related("subtopic"), self.query(CardsQuery)
        if "status" in query:
            cards = cards.filter(status=query["status"])
        else:
            cards = cards.exclude(status=Card.Status.REJECTED)
        return self.listed(collection.search(cards, query["q"]), CardSerializer)

    @extend_schema(responses={201: CardSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """A `front` with several gap numbers makes a card for each; this returns the first."""
        project, fields = self.get_object(), self.valid(CardSerializer)
        draft = _drafted(Draft(""), fields)
        cards = collection.write_card(project, draft, requested_title(project, fields, None))
        return Response(CardSerializer(cards[0]).data, 201)


class CardDetail(StudyView):
    queryset = Card.objects.all()
    serializer_class = CardSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(CardSerializer(self.get_object()).data)

    @extend_schema(request=CardChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Edit a card, or accept (`active`), pause or reject it."""
        card, fields = self.get_object(), self.valid(CardChangeSerializer, partial=True)
        if fields.keys() - {"status"}:
            subtopic = requested_title(card.project, fields, card.subtopic)
            collection.edit_card(card, _drafted(card.draft, fields), subtopic)
        if "status" in fields:
            collection.set_status(Card.objects.filter(pk=pk), fields["status"])
        return self.get(request, pk)

    def delete(self, request: Request, pk: int) -> Response:
        collection.delete_card(self.get_object())
        return Response(status=204)


class Decide(ProjectView):
    serializer_class = CardDecisionSerializer

    def post(self, request: Request, project_id: int) -> Response:
        """Accept, pause or reject many cards at once."""
        cards, fields = self.get_object().cards, self.valid(CardDecisionSerializer)
        which = {"pk__in": fields["ids"]} if "ids" in fields else {"status": Card.Status.CANDIDATE}
        return Response({"changed": collection.set_status(cards.filter(**which), fields["status"])})


class Generate(ProjectView):
    @extend_schema(request=CardSourceSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Suggest cards from all of one source. They arrive with the status `candidate`."""
        project, given = self.get_object(), self.valid(CardSourceSerializer)
        kind = next(kind for kind in KINDS if f"{kind}_id" in given)
        return accepted(request_cards(project, source_of(self.user, kind, given[f"{kind}_id"])))


class Vocabulary(ProjectView):
    @extend_schema(request=VocabularyCardsSerializer, responses=ImportedCardsSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        project, fields = self.get_object(), self.valid(VocabularyCardsSerializer)
        chat = source_of(self.user, "conversation", fields["conversation_id"]).item
        imported = add_vocabulary(project, chat, fields["both_ways"])
        return Response(ImportedCardsSerializer(imported).data)


@accepts_upload(importing.MAX_PACKAGE_BYTES)
class Import(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=CardFileSerializer, responses={200: _OUTCOME, 202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """A table or an Anki package. For a package over 5 MB, the answer names its job."""
        project, fields = self.get_object(), self.valid(CardFileSerializer)
        file, wants_preview = fields.pop("file"), fields.pop("preview")
        choice = Choice(**fields)
        if wants_preview:
            return Response(CardPreviewSerializer(waiting.preview_file(project, file, choice)).data)
        if file.size > importing.MAX_AWAITED_BYTES and importing.is_package(file):
            return accepted(importing.start(importing.keep_upload(project, file), choice))
        return Response(ImportedFileSerializer(waiting.import_file(project, file, choice)).data)


class MediaFile(StudyView):
    queryset = CardMedia.objects.all()

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A picture or sound that a card's `media` lists."""
        return media.response_for(self.get_object(), request.headers.get("Range", ""))


class Export(ProjectView):
    extension = "apkg"

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        return export_cards(self.get_object(), self.extension)


class ExportText(Export):
    extension = "txt"

    @extend_schema(responses={(200, "text/plain"): str})
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        return super().get(request, project_id)

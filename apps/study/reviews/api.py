from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.projects.models import Project
from apps.study.access import ProjectView, StudyView, id_field
from apps.study.grading.types import LONGEST_ANSWER
from apps.study.models import Card, Review
from apps.study.progress.mastery import mastery_map
from apps.study.reviews import answer
from apps.study.reviews.outlook import outlook
from apps.study.reviews.queue import Queue
from apps.study.reviews.schedule import Rating


class QueueQuery(serializers.Serializer[Any]):
    project_id = id_field(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=500, default=50)
    more = serializers.BooleanField(default=False, help_text="Go on past the day's share.")


class AskedCardSerializer(serializers.ModelSerializer[Card]):
    """A card without its answer."""

    project_id = serializers.IntegerField()
    kind = serializers.ChoiceField(["basic", "cloze"])
    question = serializers.CharField(source="draft.question")
    subtopic = serializers.CharField(source="setting")

    class Meta:
        model = Card
        fields = ("id", "project_id", "kind", "question", "subtopic", "origin", "due_on")


class ReviewQueueSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    due = serializers.IntegerField()
    new = serializers.IntegerField()
    done = serializers.IntegerField()
    results = AskedCardSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: rate cards and ask again.")


class ReviewSerializer(serializers.ModelSerializer[Review]):
    card_id = serializers.IntegerField()
    proposed_rating = serializers.ChoiceField(Rating.choices, allow_null=True)
    due_on = serializers.DateField(source="card.due_on", allow_null=True)

    class Meta:
        model = Review
        fields = (
            *("id", "card_id", "question", "expected", "answer", "verdict", "decided_by"),
            *("feedback", "appealed", "proposed_rating", "rating", "delayed", "due_on"),
            "created_at",
        )


class CardAnswerSerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(max_length=LONGEST_ANSWER, allow_blank=True, default="")
    seconds = serializers.IntegerField(min_value=0, default=0)


class ReviewRatingSerializer(serializers.Serializer[Any]):
    rating = serializers.ChoiceField(
        Rating.choices, required=False, help_text="The proposed one if left out."
    )


class PlannedLessonSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    minutes = serializers.IntegerField()


class PlannedDaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    minutes = serializers.IntegerField()
    reviews = serializers.IntegerField()
    new_cards = serializers.IntegerField()
    lessons = PlannedLessonSerializer(many=True)


class StudyPlanSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()
    fits = serializers.BooleanField(allow_null=True)
    minutes_needed = serializers.IntegerField(allow_null=True)
    subtopics_left_out = serializers.ListField(child=serializers.CharField())
    new_cards_left_out = serializers.IntegerField()
    reviews_left_out = serializers.IntegerField()
    days = PlannedDaySerializer(many=True)


class Today(StudyView):
    @extend_schema(parameters=[QueueQuery], responses=ReviewQueueSerializer)
    def get(self, request: Request) -> Response:
        """Today's cards in the learner's time zone, in order and without their answers."""
        query, project = self.query(QueueQuery), None
        if "project_id" in query:
            project = get_object_or_404(Project.objects.of(self.user), pk=query["project_id"])
        queue = Queue(self.user, project, query["more"])
        found = {"day": queue.today, "results": queue.next_cards(query["limit"]), "next": None}
        return Response(ReviewQueueSerializer(found | vars(queue.counts)).data)


class AnswerCard(StudyView):
    queryset = Card.objects.all()

    @extend_schema(request=CardAnswerSerializer, responses=ReviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Grade an answer. Until that review is rated, answering again returns it unchanged."""
        review = answer.answer_card(self.get_object(), **self.valid(CardAnswerSerializer))
        return Response(ReviewSerializer(review).data)


class ReviewView(StudyView):
    queryset = Review.objects.select_related("card")
    serializer_class = ReviewSerializer


class Reviews(ReviewView):
    @extend_schema(operation_id="reviews_list", responses=ReviewSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), ReviewSerializer)


class Rate(ReviewView):
    @extend_schema(request=ReviewRatingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        review = answer.rate(self.get_object(), **self.valid(ReviewRatingSerializer))
        return Response(ReviewSerializer(review).data)


class Appeal(ReviewView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return Response(ReviewSerializer(answer.appeal(self.get_object())).data)


class Undo(ReviewView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return Response(ReviewSerializer(answer.undo(self.get_object())).data)


class Plan(ProjectView):
    serializer_class = StudyPlanSerializer

    def get(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        return Response(StudyPlanSerializer(outlook(project, mastery_map(project))).data)

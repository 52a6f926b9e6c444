from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.projects.models import Project
from apps.study.access import ProjectView, StudyView
from apps.study.models import Card, Review
from apps.study.progress.mastery import mastery_map
from apps.study.reviews import answer
from apps.study.reviews.asked import present
from apps.study.reviews.project_plan import outlook
from apps.study.reviews.queue import Queue
from apps.study.reviews.serializers import (
    CardAnswerSerializer,
    QueueQuery,
    ReviewQueueSerializer,
    ReviewRatingSerializer,
    ReviewSerializer,
    StudyPlanSerializer,
)
from apps.study.serializers import LessonOnMistakeSerializer
from apps.study.teach import teach


class Today(StudyView):
    @extend_schema(parameters=[QueueQuery], responses=ReviewQueueSerializer)
    def get(self, request: Request) -> Response:
        """Today's cards in the learner's time zone, in order and without their answers."""
        query, project = self.query(QueueQuery), None
        if "project_id" in query:
            project = get_object_or_404(Project.objects.of(self.user), pk=query["project_id"])
        queue = Queue(self.user, project, query["more"])
        found = {
            "day": queue.today,
            "results": present(queue.next_cards(query["limit"])),
            "next": None,
        }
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


class Retry(ReviewView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Grade it again, if `can_retry` says that the model failed."""
        return Response(ReviewSerializer(answer.retry(self.get_object())).data)


class Teach(ReviewView):
    @extend_schema(request=None, responses={201: LessonOnMistakeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a lesson on this missed answer."""
        return Response(LessonOnMistakeSerializer({"session": teach(self.get_object())}).data, 201)


class Undo(ReviewView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        return Response(ReviewSerializer(answer.undo(self.get_object())).data)


class Plan(ProjectView):
    serializer_class = StudyPlanSerializer

    def get(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        return Response(StudyPlanSerializer(outlook(project, mastery_map(project))).data)

"""What a card asks now: its own question, or a new problem in its place."""

from collections.abc import Sequence
from dataclasses import dataclass

from apps.study.cards.draft import gives_away, key_of
from apps.study.models import Card, NewProblem


@dataclass(frozen=True)
class Asked:
    card: Card
    problem: NewProblem | None = None

    @property
    def question(self) -> str:
        return (self.problem or self.card.draft).question

    @property
    def answer(self) -> str:
        """What a typed answer is graded against."""
        return self.problem.answer if self.problem else self.card.draft.typed_answer

    @property
    def setting(self) -> str:
        return "" if gives_away(self.card.setting, self.answer) else self.card.setting

    @property
    def version(self) -> str:
        """Changes with every rating and rewording, so that an answer from a stale tab is known."""
        reviewed_at = self.card.reviewed_at
        return key_of(f"{reviewed_at.timestamp() if reviewed_at else 0} {self.question}")


def present(cards: Sequence[Card]) -> list[Asked]:
    """The cards as they are to be shown. Their next answers are graded against just this."""
    repeated = [card for card in cards if card.origin == Card.Origin.MISTAKE and card.reviewed_at]
    problems = NewProblem.objects.filter(card__in=repeated).order_by("-pk")
    first = {problem.card_id: problem for problem in problems}
    NewProblem.objects.filter(pk__in=[p.pk for p in first.values() if not p.shown]).update(
        shown=True
    )
    return [Asked(card, first.get(card.pk)) for card in cards]


def as_presented(card: Card) -> Asked:
    """A problem that arrived while the card's own question was on screen does not count."""
    if card.origin != Card.Origin.MISTAKE:
        return Asked(card)
    return Asked(card, card.new_problems.filter(shown=True).order_by("pk").first())

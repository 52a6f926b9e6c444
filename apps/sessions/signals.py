"""How higher apps take part in a lesson."""

from django.dispatch import Signal

# The evaluator found a mistake that is new on the open task. Sent inside the turn's last
# transaction, with `turn`, `subtopic`, `mistake`, and the `question` that was got wrong with its
# `correction`; those two may be empty. A receiver that makes a card returns its id.
mistake_made = Signal()
# With `card_ids`. A receiver returns `{id: due date}` for those that are still in review.
cards_asked = Signal()
# The learner seems to be in danger. Sent once for a message, before the reply is written, with
# `turn` and `concern`.
concern_raised = Signal()

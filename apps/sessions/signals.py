from django.dispatch import Signal

# The evaluator found a misunderstanding. Sent inside the turn's last transaction, with `turn`,
# `mistake`, `question` (the tutor's message that the learner answered) and `correction` (or "").
mistake_made = Signal()

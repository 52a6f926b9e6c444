from django.dispatch import Signal

# The evaluator found a misunderstanding. Sent inside the turn's last transaction, with `turn`,
# `mistake`, and the `question` that was got wrong with its `correction`; those two may be empty.
mistake_made = Signal()

from django.dispatch import Signal

# With `project_id`, inside the transaction that adds, edits, pauses, resumes or deletes its cards.
# Not sent for a review, a suggestion, a mistake's new card, or copies of a teacher's cards.
cards_changed = Signal()

"""How higher apps take part in joining and leaving.

Both are sent inside the transaction, so a receiver may refuse by raising AppError.
"""

from django.dispatch import Signal

# With `invite` and `user`, who is new or was signed in, and is now in the invite's organization.
joined = Signal()
# With `user` and `organization`, the one that they have left for another.
left_organization = Signal()

"""How higher apps take part in a job's life."""

from django.dispatch import Signal

# With `job`, inside the transaction that makes the change.
job_ended = Signal()  # completed, failed or cancelled; not sent for parts
job_interrupted = Signal()  # its worker died
job_restarting = Signal()  # a receiver may refuse by raising AppError

# Every few seconds and at start, with `dead`: the names of processes known to have died.
sweeping = Signal()
# Once an hour: delete what has expired.
housekeeping = Signal()

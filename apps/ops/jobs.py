"""Imported at start, so that a worker knows this app's kinds of job."""

from apps.ops.account import exporting  # noqa: F401
from apps.ops.connections import downloads  # noqa: F401

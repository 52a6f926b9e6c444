"""Imported at start, so that a worker knows this app's kinds of job."""

from apps.console.account import exporting  # noqa: F401
from apps.console.connections import downloads  # noqa: F401

"""This app has no models. Its first migration imports this name."""

from apps.console.models import export_path as _export_path  # noqa: F401

"""Connecting a model: the first-run page, the model settings, and the same through the API."""

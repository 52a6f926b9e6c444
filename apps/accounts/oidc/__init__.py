"""Signing in with a school's OpenID Connect provider."""

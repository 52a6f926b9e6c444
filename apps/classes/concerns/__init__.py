"""Safeguarding contacts, and the concerns that reach them."""

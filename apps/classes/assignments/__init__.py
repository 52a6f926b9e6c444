"""Assigning a project, and keeping the pupils' copies of it up to date."""

"""A user takes their data with them, or deletes their account."""

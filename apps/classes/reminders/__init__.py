"""The daily reminder, by email or as a calendar file."""

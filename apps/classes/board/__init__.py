"""What a teacher sees of assigned work, and can do about it."""

"""Whether two typed numbers, quantities or expressions are the same, by exact arithmetic."""

"""Search across a learner's own lessons, cards and materials."""

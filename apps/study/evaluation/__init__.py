"""Scoring the grader and the evaluator on labelled data, for `peldano eval`."""

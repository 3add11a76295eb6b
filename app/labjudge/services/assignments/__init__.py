"""Assignments: their settings, the versions of their problem, and what a student may read of it."""

"""Courses and the people in them, added one by one or from a class list."""

"""Alike programs among an assignment's submissions. All of it is for staff alone."""

"""Fitting into a campus: single sign-on, and learning platforms through LTI 1.3."""

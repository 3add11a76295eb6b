"""Inputs made up by changing tests. They keep what the tests have in common, but may still be invalid."""

"""Slips of output: the ways in which a right answer is written wrongly."""

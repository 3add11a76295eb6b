"""Finds the line at which a program misbehaves, by running it in a checked build, and puts that into words."""

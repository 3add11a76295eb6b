"""Finds and reads the files of a problem's folder, whichever its format."""

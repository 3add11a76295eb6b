"""Reads a source for a problem's rules: which library names it uses, and which of its functions call which.

It compiles by then. Where only a compiler could tell whose name one is, it is taken for the student's own.
"""

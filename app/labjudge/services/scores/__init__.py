"""A class's scores: the table, what staff grant by hand, and the exports."""

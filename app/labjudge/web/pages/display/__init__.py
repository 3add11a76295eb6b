"""Data as a page shows it: drawings, listings, statements, numbers and times."""

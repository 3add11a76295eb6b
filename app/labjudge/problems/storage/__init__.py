"""A problem as one zip, and that zip unpacked again."""

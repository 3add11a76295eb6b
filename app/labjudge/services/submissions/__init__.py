"""Taking an upload, storing its runs, and reading it back."""

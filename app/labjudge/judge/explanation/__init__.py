"""What `judge.explaining` works with: hints, and the search for a small failing input."""

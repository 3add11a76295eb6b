"""What staff learn from the submissions and write back: reviews, comments, mistakes and statistics."""

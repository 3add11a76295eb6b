"""LTI 1.3: launches from a learning platform, its class list, and grades sent back to it."""

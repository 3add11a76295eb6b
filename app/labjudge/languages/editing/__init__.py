"""What the search for small edits needs to know of a language: where code may change, and how to switch there."""

"""The line to change: small edits of a wrong program are tried until one is proved to make it right."""

"""Who can sign in, and with what: passwords, sessions, tokens and one-time links."""

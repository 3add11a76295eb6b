"""The addresses that an LTI platform calls, or sends a browser to. They use no session, so some may be framed."""

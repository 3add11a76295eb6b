"""What the pages ask of a browser: cookies, proof against forged forms, and headers."""

"""Makes a failing input small with no generator, by taking parts out and asking a validator."""

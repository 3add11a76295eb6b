"""Problems in labjudge's own format: a folder with a `problem.toml`."""

"""The site as its operator sees it: its first start, backups, logs, workers and metrics."""

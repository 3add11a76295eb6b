"""What the commands print: reports, tables, progress and summaries for CI."""

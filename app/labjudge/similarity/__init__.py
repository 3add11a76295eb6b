"""Which programs are suspiciously alike, and where. It reads sources and runs nothing."""

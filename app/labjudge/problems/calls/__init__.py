"""`calls = true`: a test is Python statements, and only their values are judged."""

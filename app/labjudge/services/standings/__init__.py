"""Where a student stands in an assignment: their deadline, their attempts and the submission that counts."""

"""A harness is the teacher's files, usually with the main program, that a student's files are built with."""

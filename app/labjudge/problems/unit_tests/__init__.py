"""`unit_tests`: each test of a pytest, unittest or JUnit 5 file is a test of the problem."""

"""A class list, as a registrar, Moodle or Excel saved it, read into students. Knows no database."""

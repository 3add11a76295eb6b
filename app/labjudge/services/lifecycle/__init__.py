"""What comes after teaching: deleting, archiving, copying for next year, and a person's data."""

"""What a user teaches of a table. It goes beside what was learnt, so no record is lost to it."""

"""Stage three: what is safe to submit, which query comes next, and what a record is."""

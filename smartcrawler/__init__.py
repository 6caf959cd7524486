"""A deep-web crawler: from a topic and a few seeds to the records behind search forms."""

"""Stage one: which sites are on the topic, and which to visit next."""

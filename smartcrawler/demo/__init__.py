"""A small web on loopback, for trying the crawler without a network."""

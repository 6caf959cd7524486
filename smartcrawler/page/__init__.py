"""One parse of a page into plain values."""

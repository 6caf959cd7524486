"""Learning as Sleiman et al. describe it: a skeleton, then conditions by NLR, SM or FT."""

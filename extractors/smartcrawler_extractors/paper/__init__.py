"""Learning as Sleiman et al. describe it: a skeleton, then conditions by NLR, SM or FT.

They need every record of a page as an example, and many pages.
"""

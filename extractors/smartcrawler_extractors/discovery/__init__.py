"""Extraction with no examples: finds the records of a page, aligns their fields and names them.

`ranking` lists whatever repeats on a page and scores it with a small model. `choice` weighs the
best list against the page's own labelled values. `labels` and `parting` learn which texts are
labels and which elements hold a value, and `columns` and `naming` make fields of them. Learning
reads a page with the same code as a wrapper does (`layout`), so what is learnt is what is read.

From one or two records, a fixed caption cannot be told from a value, so both are kept. Not read: a
grid of cells with no element around each row, and JSON with an array for each column.
"""

from smartcrawler_extractors.discovery.choice import NoRecordsError, discover, discover_details

__all__ = ["NoRecordsError", "discover", "discover_details"]

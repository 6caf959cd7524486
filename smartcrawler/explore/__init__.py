"""Stage two: which links of a site lead to search forms, and which forms are searches."""

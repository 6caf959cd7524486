"""The default learner.

It proposes conditions at several levels of generality, each with a cost that says how likely it is
to break on another page, and keeps the cheapest that reproduce the examples. `records` finds where
records lie, and `fields` how to read each field inside them.
"""

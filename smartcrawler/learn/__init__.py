"""Words, feature spaces and classifiers."""

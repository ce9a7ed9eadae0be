"""Fits the classifier that names the kind of a request. docs/understanding.md describes it."""

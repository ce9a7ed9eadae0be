"""Ordering from a shop's list page, in a browser."""

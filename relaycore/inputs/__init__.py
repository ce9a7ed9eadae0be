"""Reads what people write: files, typed text, and the limits on both."""

"""The kitchen display."""

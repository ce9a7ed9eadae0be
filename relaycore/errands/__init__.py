"""Carries out what the rules have cleared: orders in a browser, and all that goes by a channel."""

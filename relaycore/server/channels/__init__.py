"""Texts, mail and push, to and from members."""

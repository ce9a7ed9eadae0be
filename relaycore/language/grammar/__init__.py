"""Turns a sentence into requests, and requests into tool calls, by the skills' declarations."""

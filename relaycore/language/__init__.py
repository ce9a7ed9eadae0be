"""Sentences to requests and cues, and replies back to sentences. All that is English is in `en/`."""

"""Voiceprints to people. Knows nothing of words or storage: a person is an id, and a cue is a kind."""

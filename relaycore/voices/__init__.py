"""Speaker recognition, from voiceprints to people. It knows nothing of words or storage: a person is an id."""

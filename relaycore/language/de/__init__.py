"""German: the core's words, sentences and replies, which are model-written."""

"""A microphone's stream to utterances: waking, end of turn, echo and playback."""

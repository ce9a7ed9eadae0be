"""A room is one microphone and its loudspeaker. This cuts its stream into utterances, and plays the replies."""

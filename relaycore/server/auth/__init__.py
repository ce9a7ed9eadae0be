"""Who may reach the server: tokens, pairing, rate limits and TLS."""
